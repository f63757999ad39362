# Indexing by Julia's rules, and views that write through to their parents.

"The elements that some indices pick, in the library's terms."
struct Selection
    "The array's shape, with the dimensions that one index covers made into one."
    extents::Dims
    "A slice or an array of positions for each of those."
    key::Vector{Any}
    "How many each picks."
    lengths::Dims
    "The shape that Julia gives the result."
    size::Dims
end

function checked_indices(A::InsightArray, indices::Tuple)
    flat = Any[]
    for index in indices
        index isa CartesianIndices ? append!(flat, index.indices) : push!(flat, index)
    end
    converted = to_indices(A, (flat...,))
    checkbounds(Bool, A, converted...) || throw(BoundsError(A, indices))
    return converted
end

const Positions = InsightArray{<:Union{Signed,Unsigned}}

function Base.checkindex(::Type{Bool}, axis::AbstractUnitRange, index::Positions)
    return isempty(index) || all(at -> (first(axis) <= at) & (at <= last(axis)), index)
end

is_scalar(indices::Tuple) = all(index -> index isa Integer, indices)

"How many dimensions an index covers."
span(index) = eltype(index) <: CartesianIndex ? length(eltype(index)) : 1
span(index::Base.LogicalIndex) = ndims(index.mask)

function Selection(A::InsightArray, indices::Tuple)
    extents, lists, shape, next = Int[], Any[], Int[], 1
    for index in indices
        dims = length(indices) == 1 ? size(A) : ntuple(at -> size(A, next + at - 1), span(index))
        next += span(index)
        push!(extents, prod(dims))
        push!(lists, positions(index, dims))
        append!(shape, size(index))
    end
    # NumPy pairs arrays in an index element by element, unless each lies along an axis of its own.
    arrays = findall(list -> !(list isa OrdinalRange), lists)
    crossed = isempty(arrays) ? (1:0) : first(arrays):last(arrays)
    key = map(eachindex(lists)) do at
        at in crossed || return slice(lists[at])
        list = lists[at]
        list = beside(A, list, list isa InsightArray ? eltype(list) : index_type(extents[at]))
        apply("subtract", padded(list, last(crossed) - at + 1), 1)
    end
    return Selection((extents...,), key, (map(length, lists)...,), (shape...,))
end

# A device may have no 64-bit integers.
index_type(extent::Int) = extent <= typemax(Int32) ? Int32 : Int64

"What an index picks, as a vector of linear indices into the dimensions that it covers."
function positions(index, dims::Dims)
    index isa Integer && return index:index
    index isa Base.LogicalIndex && return true_positions(index.mask)
    index isa InsightArray && return reshaped(index, (length(index),))
    index isa OrdinalRange && return index
    return vec(eltype(index) <: CartesianIndex ? LinearIndices(dims)[index] : collect(Int, index))
end

true_positions(mask::AbstractArray) = findall(vec(mask))
true_positions(mask::InsightArray) = compute("flatnonzero", reversed_axes(mask))

function slice(range::OrdinalRange)
    isempty(range) && return Slice(0, 0, 1)
    stop = Int(last(range)) - 1 + sign(step(range))
    return Slice(first(range) - 1, stop < 0 ? typemin(Int64) : stop, step(range))
end

"The library's index of one element."
element_key(A::InsightArray, indices::Tuple) =
    Any[at - 1 for at in Tuple(CartesianIndices(A)[indices...])]

function pick(array::Handle, key::Vector{Any})
    roots = Roots()
    index = encode_each(roots, key)
    GC.@preserve roots @fetched Handle ins_index(
        array::Ptr{Cvoid}, index::Ptr{Arg}, length(index)::Csize_t)
end

function assign!(array::Handle, key::Vector{Any}, value)
    roots = Roots()
    index, arg = encode_each(roots, key), encode(roots, value)::Arg
    GC.@preserve roots @checked ins_assign(
        array::Ptr{Cvoid}, index::Ptr{Arg}, length(index)::Csize_t, arg::Arg)
end

"Sets every element, from a number or an array of its own type and shape."
function overwrite!(A::InsightArray, value)
    A.source isa Handle && return modify!(handle -> assign!(handle, Any[], value), A)
    A.source.write(parent(A), value isa Number ? filled(A, value, size(A)) : value)
    return A
end

function gather(A::InsightArray, selection::Selection)
    picked = pick(handle(reshaped(A, selection.extents)), selection.key)
    return reshaped(InsightArray(picked), selection.size)
end

function scatter!(A::InsightArray, selection::Selection, values::InsightArray)
    modify!(reshape(A, selection.extents)) do handle
        assign!(handle, selection.key, reshaped(values, selection.lengths))
    end
    return A
end

function Base.getindex(A::InsightArray, indices...)
    indices = checked_indices(A, indices)
    return is_scalar(indices) ? element(A, indices) : gather(A, Selection(A, indices))
end

Base.getindex(A::InsightArray{T}, indices::Union{Integer,CartesianIndex}...) where {T} =
    element(A, checked_indices(A, indices))::T

function element(A::InsightArray, indices::Tuple)
    picked = pick(handle(A), element_key(A, indices))
    value = decode_element(picked)
    # Left to the collector, it would share the storage, and the next write would copy all that.
    release(picked)
    return value
end

function Base.setindex!(A::InsightArray, value, indices...)
    indices = checked_indices(A, indices)
    if is_scalar(indices)
        key, number = element_key(A, indices), convert(eltype(A), value)
        return modify!(handle -> assign!(handle, key, number), A)
    end
    value isa AbstractArray || throw(ArgumentError("to set many elements to one value, use `.=`"))
    selection = Selection(A, indices)
    Base.setindex_shape_check(value, selection.lengths...)
    return scatter!(A, selection, beside(A, value, eltype(A)))
end

function lens(read, write, A::InsightArray, dims::Dims; flip = nothing, repeats = Returns(false))
    return InsightArray{eltype(A),length(dims)}(Lens(A, read, write, flip, repeats), dims)
end

Base.parent(A::InsightArray) = A.source isa Lens ? A.source.parent : A
Base.dataids(A::InsightArray) = (objectid(root(A)),)

function Base.view(A::InsightArray, indices...)
    selection = Selection(A, checked_indices(A, indices))
    write(A, values) = scatter!(A, selection, values)
    repeats() = any(at -> at isa Handle && !allunique(download(InsightArray(at))), selection.key)
    return lens(A -> gather(A, selection), write, A, selection.size; repeats)
end

function Base.reshape(A::InsightArray, dims::Dims)
    dims == size(A) && return A
    if any(<(0), dims) || foldl(Base.checked_mul, dims; init = 1) != length(A)
        throw(DimensionMismatch("an array of size $(size(A)) cannot be reshaped to $dims"))
    end
    write(A, values) = overwrite!(A, reshaped(values, size(A)))
    return lens(A -> reshaped(A, dims), write, A, dims)
end

Base.fill!(A::InsightArray, value) = overwrite!(A, convert(eltype(A), value))

for Source in (InsightArray, Array, AbstractRange)
    @eval Base.copyto!(into::InsightArray, A::$Source) = copyto!(into, 1, A, 1, length(A))
end

for To in (InsightArray, Array), From in (InsightArray, Array, AbstractRange)
    InsightArray in (To, From) || continue
    @eval function Base.copyto!(into::$To, at::Integer, A::$From, from::Integer, count::Integer)
        count < 0 && throw(ArgumentError("cannot copy $count elements"))
        if into isa InsightArray && at == from == 1 && count == length(into) == length(A)
            return overwrite!(into, reshaped(beside(into, A, eltype(into)), size(into)))
        end
        into[at:at+count-1] = A[from:from+count-1]
        return into
    end
end
