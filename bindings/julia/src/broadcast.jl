# Dot syntax and `map`. Each function in the expression is called once, on traced numbers.

using Base.Broadcast: Broadcasted, broadcasted

struct InsightStyle <: Broadcast.AbstractArrayStyle{Any} end

Broadcast.BroadcastStyle(::Type{<:InsightArray}) = InsightStyle()

"The first `InsightArray` in an expression."
model_of(x) = x isa InsightArray ? x : nothing
model_of(bc::Broadcasted) = foldl((found, x) -> found === nothing ? model_of(x) : found, bc.args; init = nothing)

"A traced number for a part of an expression that has an `InsightArray`; or else Julia's own result."
function walk(bc::Broadcasted, model::InsightArray, dims::Dims)
    arguments = Any[walk(argument, model, dims) for argument in bc.args]
    if model_of(bc) !== nothing
        result = trace(bc.f, (operand(x, model, dims) for x in arguments)...)
        return result isa Traced ? result : Ref(result)
    end
    # In `x .+ randn.()`, each element has a draw of its own.
    is_impure = isempty(arguments) || bc.f === rand || bc.f === randn
    on_host = Broadcast.instantiate(Broadcasted(bc.f, (arguments...,), is_impure ? map(Base.OneTo, dims) : nothing))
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

"An expression's elements, in a new array of size `dims`."
function evaluate(bc::Broadcasted, model::InsightArray, dims::Dims)
    result = operand(walk(bc, model, dims), model, dims)
    result isa Number || throw(ArgumentError("an InsightArray holds numbers, and `$(bc.f)` gives $(typeof(result))"))
    result isa Traced && return compute("broadcast_to", result.handle, dims)
    return compute("full", dims, result, typeof(result), :device => device(model))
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
for (lazy, eager) in (Broadcast.andand => &, Broadcast.oror => |), Right in (Any, Broadcasted)
    @eval function Broadcast.broadcasted(::typeof($lazy), x::Union{InsightArray,Broadcasted{InsightStyle}}, y::$Right)
        return broadcasted((x, y) -> $eager(boolean(x), boolean(y)), x, y)
    end
end

boolean(x) = plain_type(x) === Bool ? x : throw(ArgumentError("a condition must be Bool, not $(plain_type(x))"))

function Base.map(f, A::InsightArray, others::AbstractArray...)
    for other in others
        size(other) == size(A) || throw(DimensionMismatch("cannot map over sizes $(size(A)) and $(size(other))"))
    end
    return evaluate(Broadcasted(f, (A, others...)), A, size(A))
end

Base.map!(f, into::InsightArray, A::InsightArray, others::AbstractArray...) = copyto!(into, map(f, A, others...))
Base.clamp!(A::InsightArray, low, high) = A .= clamp.(A, low, high)

"`map`, but the array itself for `identity`."
mapped(f, A::InsightArray) = f === identity ? A : map(f, A)
