# Numbers that stand for every element of an array. A scalar function that is called on them once
# adds its work to the lazy graph. Each result has the type that Julia's own numbers would give.

using Base.ScopedValues: ScopedValue, with

"What is being traced. A number from elsewhere stands for other elements, and may not join it."
const EXPRESSION = ScopedValue{Any}(nothing)

in_new_expression(work) = with(work, EXPRESSION => Ref(nothing))

struct TracedReal{T} <: Real
    handle::Handle
    expression::Any

    TracedReal{T}(handle::Handle) where {T} = new(handle, EXPRESSION[])
end

struct TracedComplex{T} <: Number
    handle::Handle
    expression::Any

    TracedComplex{T}(handle::Handle) where {T} = new(handle, EXPRESSION[])
end

const Traced{T} = Union{TracedReal{T},TracedComplex{T}}

function traced(handle::Handle)
    T = dtype(handle)
    return T <: Real ? TracedReal{T}(handle) : TracedComplex{T}(handle)
end

"Calls one of the library's functions that work element by element."
elementwise(path::String, arguments...) = traced(apply(path, map(untraced, arguments)...))

function untraced(x)
    x isa Traced || return x
    x.expression === EXPRESSION[] && return x.handle
    throw(ArgumentError("a function that is broadcast over an InsightArray cannot use its element \
                         with the whole of another; broadcast over both, as in `x .* y'`"))
end

function encode(::Roots, ::TracedReal)
    throw(ArgumentError("Insight's own functions take whole arrays, so call them with no dot"))
end

Base.show(io::IO, x::Traced) = print(io, "traced ", plain_type(x))

"The type of the numbers that `x` stands for."
plain_type(x) = x isa Traced ? typeof(x).parameters[1]::DataType : typeof(x)

"The type that a function gives for plain numbers."
result_type(f, arguments...) = typeof(f(map(x -> x isa Traced ? one(x) : x, arguments)...))

"Converts with no check: integers wrap, and floats are cut to the nearest integer in range."
function cast(T::Type, x)
    plain_type(x) === T && return x
    x isa Traced && return elementwise("astype", x, T, :copy => false)
    return T <: Integer && x isa Integer ? x % T : convert(T, x)
end

"A plain number in the type of a traced one, if that holds it. A device may have no wider type."
function fitted(x, other)
    T = plain_type(other)
    (x isa Traced || !(x isa Real) || T <: Complex) && return x
    fits = T <: Integer ? isinteger(x) && typemin(T) <= x <= typemax(T) : isequal(T(x), x)
    return fits ? T(x) : x
end

"Converts as Julia does. Where that can fail, it computes the elements to find out."
function convert_exactly(T::Type, x)
    S = plain_type(x)
    x isa Traced || return convert(T, x)
    if S <: Complex && T <: Real
        require(imag(x) == 0, T, x)
        return convert_exactly(T, real(x))
    end
    is_safe = !(T <: Integer) || S <: Integer && typemin(T) <= typemin(S) < typemax(S) <= typemax(T)
    if !is_safe && S <: Integer
        least, most = max(typemin(T), big(typemin(S))), min(typemax(T), big(typemax(S)))
        require((least <= x) & (x <= most), T, x)
    elseif !is_safe
        require(isinteger(x) & (S(typemin(T)) <= x) & (x < S(big(typemax(T)) + 1)), T, x)
    end
    return cast(T, x)
end

function require(fits::TracedReal{Bool}, T::Type, x::Traced)
    decode_element(apply("all", fits.handle)) && return
    first_misfit = apply("take", x.handle, apply("argmin", fits.handle))
    throw(InexactError(:convert, T, decode_element(first_misfit)))
end

"The only element of an array."
decode_element(handle::Handle) = download!(Array{dtype(handle)}(undef), handle)[]

"A number as a traced one, like another in all but its type."
spread(x, model::Traced) = x isa Traced ? x : elementwise("full_like", model, x, typeof(x))

for T in first.(DTYPES), Kind in (TracedReal, TracedComplex)
    @eval (::Type{$T})(x::$Kind) = convert_exactly($T, x)
end

Base.convert(T::Type{<:Element}, x::Traced) = T(x)
Base.convert(::Type{Kind}, x::Number) where {T,Kind<:Traced{T}} = convert_exactly(T, x)
(::Type{Kind})(x::Union{Integer,AbstractFloat,AbstractIrrational}) where {T,Kind<:Traced{T}} = T(x)
Base.oftype(x::Traced, y) = convert_exactly(plain_type(x), y)
Base.float(x::Traced) = cast(float(plain_type(x)), x)
Base.unsafe_trunc(T::Type{<:Integer}, x::TracedReal) = cast(T, x)
Base.rem(x::TracedReal{<:Integer}, T::Type{<:Integer}) = cast(T, T === Bool ? x & one(x) : x)

# Facts about a type are those of the plain one.
for f in (:zero, :one, :oneunit, :float, :real, :eps, :typemin, :typemax, :floatmin, :floatmax)
    @eval Base.$f(::Type{<:Traced{T}}) where {T} = $f(T)
end
Base.zero(x::Traced) = zero(plain_type(x))
Base.one(x::Traced) = one(plain_type(x))
Base.oneunit(x::Traced) = one(x)

const REALS, NUMBERS = (TracedReal, Real), (TracedReal, TracedComplex, Real, Complex)

"""
Has `f` call `body` for each choice of `count` types that includes a traced one. Where Base has a
method for a narrower type of plain number, that type must be among them too.
"""
function define_traced(body, f, types::Tuple = REALS; count = 2)
    # `Iterators.product` would be compiled afresh for each tuple of types.
    for choice in 0:length(types)^count-1
        chosen = Any[types...][digits(choice; base = length(types), pad = count).+1]
        any(T -> T <: Traced, chosen) || continue
        names = [:x, :y, :z][1:count]
        parameters = [:($name::$T) for (name, T) in zip(names, chosen)]
        @eval (::$(Core.Typeof(f)))($(parameters...)) = $body($(names...))
    end
end

const UNTRACEABLE = "it is called once, on a stand-in for all the elements. So it can do \
    arithmetic and call Base's common maths functions, but cannot branch on an element (use \
    `ifelse`, `&` and `|`), index with one, or ask for a concrete type. To loop over the \
    elements, call it on `Array(x)`"

"Calls `f` on traced numbers, and explains if it cannot take them."
function trace(f, arguments...)
    next_draw() = rand(copy(Random.default_rng()), UInt64)
    before = next_draw()
    result = try
        f(arguments...)
    catch error
        culprits = error isa TypeError ? (error.got,) : error isa MethodError ? error.args : ()
        is_ours = any(x -> x isa Union{Traced,Type{<:Traced}}, culprits) ||
                  error isa Union{ErrorException,ArgumentError} && occursin("Traced", error.msg)
        is_ours || rethrow()
        throw(ArgumentError("`$f` cannot run on an InsightArray: $UNTRACEABLE"))
    end
    next_draw() == before && return result
    throw(ArgumentError("`$f` is called once for all the elements of an InsightArray, so they \
                         would share its random numbers; draw them as in `x .+ randn.()`"))
end
