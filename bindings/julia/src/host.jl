# Work that is done on a copy on the host. Base would do it with a trip for each element.

# Julia's own arrays, with one of ours as an index or as what is written.
Base.to_index(::StridedArray, index::InsightArray) = Base.to_index(download(index))
Base.to_indices(A::StridedArray, (index,)::Tuple{InsightArray}) = to_indices(A, (download(index),))
Base.unalias(::StridedArray, A::InsightArray) = download(A)
Base.BitArray{N}(A::InsightArray{<:Any,N}) where {N} = BitArray{N}(download(A))

for Source in (SubArray, BitArray, Tuple, Adjoint{<:Any,<:Array}, Transpose{<:Any,<:Array})
    @eval Base.copyto!(into::InsightArray, A::$Source) = copyto!(into, collect(A))
end

Base.unique(A::InsightArray; dims = :) = beside(A, unique(download(A); dims))
Base.replace(A::InsightArray, pairs::Pair...; options...) =
    beside(A, replace(download(A), pairs...; options...))
Base.replace!(A::InsightArray, pairs::Pair...; options...) =
    copyto!(A, replace!(download(A), pairs...; options...))

Statistics.quantile(v::InsightVector, p; options...) = quantile(download(v), p; options...)
Statistics.cor(A::InsightMatrix; dims::Int = 1) = beside(A, cor(download(A); dims))
Statistics.cor(x::InsightVector, y::InsightVector) = cor(download(x), download(y))

host_like(A::InsightArray) = Array{eltype(A)}(undef, size(A))

Random.rand!(rng::AbstractRNG, A::InsightArray, ::Type{T}) where {T} =
    copyto!(A, rand!(rng, host_like(A), T))
Random.randn!(rng::AbstractRNG, A::InsightArray) = copyto!(A, randn!(rng, host_like(A)))
Random.shuffle!(rng::AbstractRNG, A::InsightArray) = copyto!(A, shuffle!(rng, download(A)))

# `Insight.linalg` has the factorisations that stay on the device.
for f in (:cholesky, :eigen, :eigvals, :eigvecs, :lu, :qr, :svd, :logabsdet, :rank, :isposdef)
    @eval LinearAlgebra.$f(A::InsightMatrix; options...) = $f(download(A); options...)
end

for f in (:pinv, :exp, :log, :sqrt)
    @eval LinearAlgebra.$f(A::InsightMatrix; options...) = beside(A, $f(download(A); options...))
end

LinearAlgebra.opnorm(A::InsightMatrix, p::Real = 2) =
    opnorm(is_row(A) ? download(parent(A))' : download(A), p)
LinearAlgebra.cond(A::InsightMatrix, p::Real = 2) = cond(download(A), p)
