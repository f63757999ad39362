# Joining and rearranging arrays.

function Base.permutedims(A::InsightArray, order)
    length(order) == ndims(A) && isperm(order) ||
        throw(ArgumentError("$order is no permutation of $(ndims(A)) dimensions"))
    return compute("permute_dims", A, collect(order))
end

function Base.reverse(A::InsightArray; dims = :)
    return compute("flip", A, dims isa Colon ? nothing : checked_dims(dims))
end

# Base has a method for any vector, which would be as specific.
Base.reverse(v::InsightVector; dims = :) = @invoke reverse(v::InsightArray; dims)
Base.rot180(A::InsightMatrix) = reverse(A)
Base.rotl90(A::InsightMatrix) = reverse(reversed_axes(A); dims = 1)
Base.rotr90(A::InsightMatrix) = reverse(reversed_axes(A); dims = 2)

"Some dimensions as a vector. The library would take a negative one to count from the end."
function checked_dims(dims)
    all(>=(1), dims) || throw(ArgumentError("dimensions count from 1, so `dims` cannot be $dims"))
    return Int[dims...]
end

for Shifts in (Real, Base.DimsInteger, AbstractVector{<:Integer})
    @eval function Base.circshift(A::InsightArray, shifts::$Shifts)
        shifts = Int[shifts...]
        return isempty(shifts) ? copy(A) : compute("roll", A, shifts, collect(eachindex(shifts)))
    end
end

function Base.repeat(A::InsightArray; inner = nothing, outer = nothing)
    inner, outer = Int[something(inner, ())...], Int[something(outer, ())...]
    A = padded(A, max(length(inner), length(outer)))
    for (dim, count) in enumerate(inner)
        A = compute("repeat", A, count, dim)
    end
    return compute("tile", A, [outer; ones(Int, ndims(A) - length(outer))])
end

const HostPiece = Union{Array,AbstractRange,Number}
const Piece = Union{InsightArray,HostPiece}

"Arrays and numbers, as arrays of one type on the device of the first `InsightArray` among them."
function gathered(pieces)
    model = pieces[findfirst(piece -> piece isa InsightArray, pieces)]
    T = mapreduce(eltype, promote_type, pieces)
    return Any[beside(model, piece isa Number ? fill(piece) : piece, T) for piece in pieces]
end

function joined(pieces, dim::Integer)
    count = max(only(checked_dims(dim)), maximum(ndims, pieces))
    return compute("concat", Any[padded(piece, count) for piece in gathered(pieces)], dim)
end

function tiled(rows::Tuple, pieces)
    sum(rows) == length(pieces) ||
        throw(ArgumentError("$(length(pieces)) blocks cannot make rows of $rows"))
    blocks = gathered(pieces)
    return joined(Any[joined(splice!(blocks, 1:count), 2) for count in rows], 1)
end

# Dispatch can see an `InsightArray` among the first three.
for count in 0:2
    heads = [[:(x::HostPiece), :(y::HostPiece)][1:count]; :(A::InsightArray)]
    pieces = :(Any[$((head.args[1] for head in heads)...), rest...])
    @eval Base.vcat($(heads...), rest::Piece...) = joined($pieces, 1)
    @eval Base.hcat($(heads...), rest::Piece...) = joined($pieces, 2)
    @eval Base.hvncat(dim::Int, $(heads...), rest::Piece...) = joined($pieces, dim)
    @eval Base.hvcat(rows::Tuple{Vararg{Int}}, $(heads...), rest::Piece...) = tiled(rows, $pieces)
    @eval function Base.cat($(heads...), rest::Piece...; dims)
        dims isa Val && (dims = only(typeof(dims).parameters))
        dims isa Integer && return joined($pieces, dims)
        return invoke(cat, Tuple{Vararg{Any}}, gathered($pieces)...; dims)
    end
end

const InsightArrays = Union{AbstractVector{<:InsightArray},Tuple{InsightArray,Vararg{InsightArray}}}

function Base.stack(arrays::InsightArrays; dims = :)
    isempty(arrays) && throw(ArgumentError("`stack` needs at least one array"))
    dim = dims isa Colon ? ndims(first(arrays)) + 1 : only(checked_dims(dims))
    return compute("stack", gathered(collect(arrays)), dim)
end
