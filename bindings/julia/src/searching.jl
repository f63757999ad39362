# Finding and sorting. Indices that may be Cartesian come back in Julia's own arrays.

Base.findall(f::Function, A::InsightArray) = keys(A)[Vector{Int}(true_positions(mask(f, A)))]
Base.findall(f::Base.Fix2{typeof(in)}, A::InsightArray) = findall(f, download(A))
Base.findall(A::InsightArray) = findall(identity, A)
Base.filter(f, A::InsightArray) = A[mask(f, A)]

"The linear index of the first greatest or least element."
linear_position(path::String, A::InsightArray) = Int(compute(path, reversed_axes(A))[])

function Base.findfirst(f::Function, A::InsightArray)
    truths = mask(f, A)
    return any(truths) ? keys(A)[linear_position("argmax", truths)] : nothing
end

function Base.findlast(f::Function, A::InsightArray)
    truths = reverse(mask(f, A))
    return any(truths) ? keys(A)[length(A) + 1 - linear_position("argmax", truths)] : nothing
end

Base.findfirst(A::InsightArray) = findfirst(identity, A)
Base.findlast(A::InsightArray) = findlast(identity, A)

function extreme(find, path::String, A::InsightArray, dims)
    if isempty(A) || !(dims isa Colon || dims isa Integer && dims in 1:ndims(A))
        values, indices = find(download(A); dims)
        return beside(A, values), indices
    elseif dims isa Colon
        index = keys(A)[linear_position(path, A)]
        return A[index], index
    end
    places = compute(path, A, dims, :keepdims => true)
    indices = map(CartesianIndices(places), download(places)) do index, place
        keys(A)[Base.setindex(index, Int(place), dims)]
    end
    return compute("take_along_axis", A, places, dims), indices
end

for (find, path) in (:findmax => "argmax", :findmin => "argmin")
    @eval Base.$find(f, A::InsightArray; dims = :) = extreme($find, $path, mapped(f, A), dims)
    @eval Base.$find(A::InsightArray; dims = :) = $find(identity, A; dims)
end

"Where along a dimension each sorted element comes from."
order(A::InsightArray, dim::Integer, by, rev) =
    compute("argsort", mapped(by, A), only(checked_dims(dim)), :descending => rev === true)

# Other options, such as `lt`, are for Base to follow.
function sorted(A::InsightArray, dim::Integer; by = identity, rev = false, others...)
    sort_line(v) = sort(v; by, rev, others...)
    isempty(others) || return beside(A, mapslices(sort_line, download(A); dims = dim))
    by === identity || return compute("take_along_axis", A, order(A, dim, by, rev), dim)
    return compute("sort", A, only(checked_dims(dim)), :descending => rev === true)
end

Base.sort(v::InsightVector; dims::Integer = 1, options...) = sorted(v, dims; options...)
Base.sort(A::InsightArray; dims::Integer, options...) = sorted(A, dims; options...)

function Base.sortperm(A::InsightArray; by = identity, rev = false, others...)
    ndims(A) == 1 && isempty(others) && return order(A, 1, by, rev)
    return beside(A, sortperm(download(A); by, rev, others...))
end

Base.partialsort(v::InsightVector, k::Union{Integer,OrdinalRange}; options...) =
    sort(v; options...)[k]
Base.partialsortperm(v::InsightVector, k::Union{Integer,OrdinalRange}; options...) =
    sortperm(v; options...)[k]
