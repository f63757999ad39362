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

function sorted(A::InsightArray, dim::Integer; by = identity, rev = false)
    by === identity || return compute("take_along_axis", A, order(A, dim, by, rev), dim)
    return compute("sort", A, only(checked_dims(dim)), :descending => rev === true)
end

Base.sort(v::InsightVector; dims::Integer = 1, options...) = sorted(v, dims; options...)
Base.sort(A::InsightArray; dims::Integer, options...) = sorted(A, dims; options...)
Base.sort!(v::InsightVector; options...) = overwrite!(v, sort(v; options...))
Base.sort!(A::InsightArray; options...) = overwrite!(A, sort(A; options...))
Base.sortperm(v::InsightVector; by = identity, rev = false) = order(v, 1, by, rev)
Base.unique(A::InsightArray; dims = :) = beside(A, unique(download(A); dims))
Statistics.quantile(v::InsightVector, p; options...) = quantile(download(v), p; options...)
