# Making, copying, reading and showing arrays.

function InsightArray{T}(A::AbstractArray; device = nothing) where {T}
    dtype_code(T)
    A isa InsightArray || return upload(eltype(A) === T ? A : Array{T}(A), device)
    converted(A) = InsightArray(new_handle(convert_exactly(T, traced(handle(A))).handle))
    device === nothing && return converted(A)
    # Each device may lack the other's element type.
    moved(A) = compute("to_device", A, device)
    return T in Internal.device(A).dtypes ? moved(converted(A)) : converted(moved(A))
end

const Integers = Tuple{Vararg{Integer}}

function InsightArray{T}(::UndefInitializer, dims::Integers; device = nothing) where {T}
    return compute("zeros", dims, T, :device => device)
end

InsightArray(A::AbstractArray; device = nothing) = InsightArray{eltype(A)}(A; device)
InsightArray{T}(::UndefInitializer, dims::Integer...; device = nothing) where {T} =
    InsightArray{T}(undef, dims; device)
InsightArray{T,N}(A::AbstractArray{<:Any,N}; device = nothing) where {T,N} =
    InsightArray{T}(A; device)
InsightArray{T,N}(::UndefInitializer, dims::NTuple{N,Integer}; device = nothing) where {T,N} =
    InsightArray{T}(undef, dims; device)
InsightArray{T,N}(::UndefInitializer, dims::Vararg{Integer,N}; device = nothing) where {T,N} =
    InsightArray{T}(undef, dims; device)
(InsightArray{T,N} where {T})(A::AbstractArray{<:Any,N}; device = nothing) where {N} =
    InsightArray(A; device)

Base.convert(T::Type{<:InsightArray}, A::AbstractArray) = A isa T ? A : T(A)

"Any array with the element type `T`, on the device of another. It may be the array itself."
function beside(model::InsightArray, A::AbstractArray, T::Type = eltype(A))
    is_ready = A isa InsightArray{T} && device(A) == device(model)
    return is_ready ? A : InsightArray{T}(A; device = device(model))
end

mismatch(action::String, A::AbstractArray, B::AbstractArray) =
    throw(DimensionMismatch("cannot $action arrays of sizes $(size(A)) and $(size(B))"))

"The same array, or a copy with another element type."
with_eltype(T::Type, A::InsightArray) = beside(A, A, T)

"One number everywhere, on the device of an array."
filled(model::InsightArray, value::Number, dims::Dims) =
    compute("full", dims, value, typeof(value), :device => device(model))

Base.copy(A::InsightArray) = InsightArray(new_handle(A))

function Base.similar(A::InsightArray, T::Type, dims::Dims)
    haskey(DTYPE_CODES, T) || return Array{T}(undef, dims)
    return InsightArray{T}(undef, dims; device = device(A))
end

download(A::InsightArray{T,N}) where {T,N} =
    download!(Array{T}(undef, size(A)), handle(A))::Array{T,N}

Base.collect(A::InsightArray{T,N}) where {T,N} = download(A)::Array{T,N}
Base.Array{T,N}(A::InsightArray{<:Any,N}) where {T,N} =
    convert(Array{T,N}, download(A))::Array{T,N}
Base.copyto!(into::Array, A::InsightArray) = copyto!(into, download(A))
Base.hash(A::InsightArray, seed::UInt) = hash(download(A), seed)

# The state holds all the elements, as they were at the start.
function Base.iterate(A::InsightArray{T}, (elements, at) = (vec(download(A)), 1)) where {T}
    return at > length(elements) ? nothing : (elements[at]::T, (elements, at + 1))
end

"""
The elements in another shape, in column-major order: the array itself if it has that shape, and
otherwise a new one.
"""
function reshaped(A::InsightArray, dims::Dims)
    size(A) == dims && return A
    long(dims) = filter(!=(1), collect(Int, dims))
    long(size(A)) == long(dims) && return compute("reshape", A, dims)
    return reversed_axes(compute("reshape", reversed_axes(A), reverse(dims)))
end

reversed_axes(A::InsightArray) =
    ndims(A) < 2 ? A : compute("permute_dims", A, collect(ndims(A):-1:1))

"With dimensions of length one added, up to `count`."
padded(A::InsightArray, count::Int) = reshaped(A, ntuple(dim -> size(A, dim), max(count, ndims(A))))

function Base.showarg(io::IO, A::InsightArray, is_top::Bool)
    print(io, is_top ? "" : "::", typeof(A))
    is_top && print(io, " on ", device(A))
end

Base.show(io::IO, A::InsightArray) = show(io, download(A))

function Base.print_array(io::IO, A::InsightArray)
    get(io, :limit, false) || return Base.print_array(io, download(A))
    # The middle of a long row or column is never shown, so it is not fetched.
    ends(length, most) = length > 2most ? [1:most; length-most+1:length] : (:)
    most = (displaysize(io)..., fill(typemax(Int) ÷ 2, ndims(A))...)
    Base.print_array(io, download(ndims(A) == 0 ? A : A[map(ends, size(A), most[1:ndims(A)])...]))
end
