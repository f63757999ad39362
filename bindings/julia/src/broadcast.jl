# Dot syntax and `map`. Each function in the expression is called once, on traced numbers.

using Base.Broadcast: Broadcasted, broadcasted

struct InsightStyle <: Broadcast.AbstractArrayStyle{Any} end

Broadcast.BroadcastStyle(::Type{<:InsightArray}) = InsightStyle()

"The first `InsightArray` in an expression."
model_of(x) = x isa InsightArray ? x : nothing

function model_of(bc::Broadcasted)
    for argument in bc.args
        model = model_of(argument)
        model === nothing || return model
    end
end

identical(x, y) = plain_type(x) === plain_type(y) && isequal(x, y)

"What takes the place of functions that can have no methods, and would look at the stand-in itself."
const BUILTINS = IdDict{Any,Function}(
    (===) => identical, (!==) => !identical, isa => (x, T) -> plain_type(x) <: T)

"A traced number for a part of an expression that has an `InsightArray`, or else Julia's result."
function walk(bc::Broadcasted, model::InsightArray, dims::Dims)
    arguments = Any[walk(argument, model, dims) for argument in bc.args]
    if model_of(bc) !== nothing
        f = get(BUILTINS, bc.f, bc.f)
        result = trace(f, (operand(x, model, dims) for x in arguments)...)
        return result isa Traced ? result : Ref(result)
    end
    # In `x .+ randn.()`, each element has a draw of its own.
    is_impure = isempty(arguments) || bc.f === rand || bc.f === randn
    shape = is_impure ? map(Base.OneTo, dims) : nothing
    on_host = Broadcast.instantiate(Broadcasted(bc.f, (arguments...,), shape))
    is_impure && return collect(on_host)
    return axes(on_host) == () ? Ref(on_host[]) : copy(on_host)
end

# Julia lines up the first dimensions, and the library the last.
walk(A::InsightArray, ::InsightArray, dims::Dims) = traced(handle(padded(A, length(dims))))
walk(x, ::InsightArray, ::Dims) = x

function operand(x, model::InsightArray, dims::Dims)
    x isa Traced && return x
    axes(x) == () && return x[]
    return walk(upload(x isa Tuple ? collect(promote(x...)) : x, device(model)), model, dims)
end

"A new array of size `dims`. It never takes the handle itself, which may be an argument's."
function stretched(handle::Handle, dims::Dims)
    is_whole = shape_of(handle) == dims
    return InsightArray(is_whole ? new_handle(handle) : apply("broadcast_to", handle, dims), dims)
end

"An expression's elements, in a new array of size `dims`."
function evaluate(bc::Broadcasted, model::InsightArray, dims::Dims)
    in_new_expression() do
        result = operand(walk(bc, model, dims), model, dims)
        result isa Traced && return stretched(untraced(result), dims)
        result isa Number && return filled(model, result, dims)
        given = nameof(typeof(result))
        throw(ArgumentError("an InsightArray holds numbers, and `$(bc.f)` gives a $given"))
    end
end

function Base.copy(bc::Broadcasted{InsightStyle})
    result = evaluate(bc, model_of(bc), size(bc))
    return ndims(result) == 0 ? result[] : result
end

function Broadcast.materialize!(::InsightStyle, into, bc::Broadcasted)
    Broadcast.check_broadcast_axes(axes(into), bc.args...)
    model = model_of(bc)
    if model === nothing
        # It is all the host's work, and only the result need fit the array's element type.
        result = walk(bc, into, size(into))
        axes(result) == () && return fill!(into, result[])
        bc, model = Broadcasted(identity, (beside(into, collect(result), eltype(into)),)), into
    end
    # An expression may have more dimensions than its target, if they have length one.
    dims = (size(into)..., ones(Int, max(length(axes(bc)) - ndims(into), 0))...)
    values = reshaped(evaluate(bc, model, dims), size(into))
    into isa InsightArray && return overwrite!(into, beside(into, values, eltype(into)))
    return into .= download(values)
end

# `.&&` and `.||` would branch, so both sides are computed.
const Ours = Union{InsightArray,Broadcasted{InsightStyle}}

for (lazy, eager) in (Broadcast.andand => &, Broadcast.oror => |),
    X in (Ours, Any),
    Y in (InsightArray, Broadcasted{InsightStyle}, (X === Ours ? (Broadcasted, Any) : ())...)

    @eval Broadcast.broadcasted(::typeof($lazy), x::$X, y::$Y) =
        broadcasted((x, y) -> $eager(boolean(x), boolean(y)), x, y)
end

"A number or an array, which must be of `Bool`."
function boolean(x)
    T = x isa InsightArray ? eltype(x) : plain_type(x)
    return T === Bool ? x : throw(ArgumentError("a condition must be Bool, not $T"))
end

function Base.map(f, A::InsightArray, others::AbstractArray...)
    for other in others
        size(other) == size(A) || mismatch("map over", A, other)
    end
    return evaluate(Broadcasted(f, (A, others...)), A, size(A))
end

# Base's gives the array itself, where for an `Array` it is a copy.
Base.:+(A::InsightArray) = map(+, A)

"`map`, but the array itself for `identity`."
mapped(f, A::InsightArray) = f === identity ? A : map(f, A)
