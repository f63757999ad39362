# Reductions, running reductions and statistics. Base's `sum` and the like call `mapreduce`.

"For each operator, the library's reduction and its running form."
const REDUCTIONS = IdDict{Function,Tuple{String,String}}(
    (op => ("sum", "cumulative_sum") for op in (+, Base.add_sum))...,
    (op => ("prod", "cumulative_prod") for op in (*, Base.mul_prod))...,
    max => ("max", "cumulative_max"),
    min => ("min", "cumulative_min"),
)

function reduction(op, T::Type)
    T === Bool && op in (&, |) && return REDUCTIONS[op === (&) ? min : max]
    haskey(REDUCTIONS, op) && return REDUCTIONS[op]
    throw(ArgumentError("an InsightArray is reduced by +, *, max or min, or for Bool by & or |, \
                         and not by `$op`; use `Insight.scan`, or `Array(x)`"))
end

"The library's reduction over some dimensions, which stay with length one."
function along(path::String, A::InsightArray, dims)
    dims isa Colon && return compute(path, A)
    return compute(path, A, unique(filter(<=(ndims(A)), checked_dims(dims))), :keepdims => true)
end

"The library sums integers in the widest type of their device. A narrower result wraps."
wrapped(T::Type, A::InsightArray) =
    T in (Int64, UInt64) ? A : InsightArray(cast(T, traced(handle(A))).handle)

function Base.mapreduce(f, op, A::InsightArray; dims = :, init...)
    A = mapped(f, A)
    path = first(reduction(op, eltype(A)))
    T = typeof(reduce(op, ones(eltype(A), 2); init...))
    if isempty(A)
        result = reduce(op, download(A); dims, init...)
        return dims isa Colon ? result : beside(A, result)
    end
    result = along(path, T <: Integer ? A : with_eltype(T, A), dims)
    if dims isa Colon
        total = cast(T <: Integer && path in ("sum", "prod") ? T : eltype(result), result[])
        return isempty(init) ? total : op(init[:init], total)
    end
    isempty(init) && return wrapped(T, result)
    return with_eltype(typeof(init[:init]), op.(init[:init], result))
end

"The truth of `f` for each element."
mask(f, A::InsightArray) = boolean(mapped(f, A))

for (f, path) in (:any => "any", :all => "all")
    @eval function Base.$f(test::Function, A::InsightArray; dims = :)
        result = along($path, mask(test, A), dims)
        return dims isa Colon ? result[] : result
    end
    @eval Base.$f(A::InsightArray; dims = :) = $f(identity, A; dims)
end

Base.count(f, A::InsightArray; dims = :, init...) = sum(mask(f, A); dims, init...)
Base.count(A::InsightArray; dims = :, init...) = count(identity, A; dims, init...)

function Base.extrema(f, A::InsightArray; dims = :)
    A = mapped(f, A)
    least, greatest = minimum(A; dims), maximum(A; dims)
    return dims isa Colon ? (least, greatest) : tuple.(download(least), download(greatest))
end

Base.extrema(A::InsightArray; dims = :) = extrema(identity, A; dims)

Base.:(==)(A::InsightArray, B::InsightArray) = size(A) == size(B) && all(A .== beside(A, B))

# Base would subtract the two on the device, which may lack the other's element type.
Base.isapprox(A::InsightArray, B::Array; options...) = isapprox(download(A), B; options...)
Base.isapprox(A::Array, B::InsightArray; options...) = isapprox(A, download(B); options...)

function Base.accumulate(op, A::InsightArray; dims = nothing, init...)
    if dims === nothing
        return reshaped(accumulate(op, reshaped(A, (length(A),)); dims = 1, init...), size(A))
    end
    path = last(reduction(op, eltype(A)))
    T = typeof(reduce(op, ones(eltype(A), 2); init...))
    dim = only(checked_dims(dims))
    source = padded(T <: Integer ? A : with_eltype(T, A), dim)
    result = reshaped(wrapped(T, compute(path, source, :axis => dim)), size(A))
    return isempty(init) ? result : op.(init[:init], result)
end

for (f, op) in (:cumsum => Base.add_sum, :cumprod => Base.mul_prod)
    @eval Base.$f(A::InsightArray; dims::Integer) = accumulate($op, A; dims)
    @eval Base.$f(v::InsightVector; dims::Integer = 1) = accumulate($op, v; dims)
end

floats(A::InsightArray) = with_eltype(float(eltype(A)), A)
reduced_count(A::InsightArray, dims) =
    dims isa Colon ? length(A) : prod(dim -> size(A, dim), unique(dims); init = 1)

Statistics.mean(A::InsightArray; dims = :) = sum(floats(A); dims) / reduced_count(A, dims)
Statistics.mean(f, A::InsightArray; dims = :) = mean(mapped(f, A); dims)

function Statistics.var(A::InsightArray; corrected::Bool = true, mean = nothing, dims = :)
    centre = mean === nothing ? Statistics.mean(A; dims) : mean
    return sum(abs2, A .- centre; dims) / max(reduced_count(A, dims) - corrected, 0)
end

Statistics.std(A::InsightArray; options...) = sqrt.(var(A; options...))

function Statistics.median(A::InsightArray; dims = :)
    isempty(A) && throw(ArgumentError("an empty array has no median"))
    result = along("median", floats(A), dims)
    return dims isa Colon ? result[] : result
end
