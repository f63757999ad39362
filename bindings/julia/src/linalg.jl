# Products, transposes and solutions, as LinearAlgebra has them.

const InsightVecOrMat = Union{InsightVector,InsightMatrix}

flip_of(A::AbstractArray) = A isa InsightArray && A.source isa Lens ? A.source.flip : nothing

"Whether it is a vector's adjoint or transpose, whose product with a vector is a number."
is_row(A::AbstractArray) = A isa LinearAlgebra.AdjOrTransAbsVec || flip_of(A) !== nothing && parent(A) isa InsightVector

function flipped(flip, A::InsightVecOrMat)
    flip_of(A) === flip || flip_of(A) !== nothing && eltype(A) <: Real ? parent(A) : flipped_view(flip, A)
end

function flipped_view(flip, A::InsightVecOrMat)
    turned(A) = reversed_axes(padded(flip === adjoint && eltype(A) <: Complex ? map(conj, A) : A, 2))
    write(A, values) = overwrite!(A, reshaped(turned(values), size(A)))
    return lens(turned, write, A, (size(A, 2), size(A, 1)); flip)
end

Base.adjoint(A::InsightVecOrMat) = flipped(adjoint, A)
Base.transpose(A::InsightVecOrMat) = flipped(transpose, A)

"A matrix of one row that came from `source`, as a row vector if that is one."
function like_row(source::AbstractArray, result::InsightMatrix)
    is_row(source) || return result
    elements = reshaped(result, (length(result),))
    return flip_of(source) === adjoint || source isa Adjoint ? adjoint(conj(elements)) : transpose(elements)
end

Base.:*(x::Number, A::InsightMatrix) = like_row(A, x .* A)
Base.:*(A::InsightMatrix, x::Number) = like_row(A, A .* x)
Base.:/(A::InsightMatrix, x::Number) = like_row(A, A ./ x)
Base.:-(A::InsightMatrix) = like_row(A, .-A)

"Two arrays in one element type, on the device of the one that is an `InsightArray`."
function met(A::AbstractArray, B::AbstractArray, T::Type)
    model = A isa InsightArray ? A : B
    return map(X -> X isa InsightArray ? with_eltype(T, X) : beside(model, X, T), (A, B))
end

function product(A::AbstractVecOrMat, B::AbstractVecOrMat)
    size(A, 2) == size(B, 1) || throw(DimensionMismatch("cannot multiply sizes $(size(A)) and $(size(B))"))
    term = one(eltype(A)) * one(eltype(B))
    left, right = met(A, B, typeof(term + term))
    result = compute("matmul", padded(left, 2), right)
    return B isa AbstractMatrix ? like_row(A, result) : is_row(A) ? result[1] : result
end

function solution(A::AbstractMatrix, B::AbstractVecOrMat)
    size(A, 1) == size(B, 1) || throw(DimensionMismatch("cannot solve for sizes $(size(A)) and $(size(B))"))
    A, B = met(A, B, float(promote_type(eltype(A), eltype(B))))
    size(A, 1) == size(A, 2) && return nonsingular(() -> compute("linalg.solve", A, B))
    return decode(apply("linalg.lstsq", A, B)).solution
end

function nonsingular(work)
    try
        return work()
    catch error
        error isa InsightError && error.kind === :linalg || rethrow()
        throw(SingularException(0))
    end
end

# Each has one dimension and one wrapper, so that it is more specific than LinearAlgebra's methods.
const HOST_MATRICES = (
    Matrix,
    (Flip{<:Any,<:Parent} for Flip in (Adjoint, Transpose) for Parent in (Vector, Matrix))...,
)

for Left in (InsightMatrix, HOST_MATRICES...), Right in (InsightVector, InsightMatrix, Vector, HOST_MATRICES...)
    Left === InsightMatrix || Right <: InsightArray || continue
    @eval Base.:*(A::$Left, B::$Right) = product(A, B)
    @eval Base.:\(A::$Left, B::$Right) = solution(A, B)
end

Base.:*(row::Adjoint{<:Number,<:Vector}, v::InsightVector{<:Number}) = product(row, v)
Base.:*(row::Transpose{T,<:Vector}, v::InsightVector{T}) where {T<:Real} = product(row, v)
Base.:*(v::InsightVector, A::InsightMatrix) = product(v, A)

function LinearAlgebra.mul!(C::InsightVecOrMat, A::InsightMatrix, B::InsightVecOrMat, α::Number, β::Number)
    AB = product(copy(A), B)
    size(C) == size(AB) || throw(DimensionMismatch("a product of size $(size(AB)) cannot go in $(size(C))"))
    return iszero(β) ? C .= AB .* α : C .= AB .* α .+ C .* β
end

function Base.:+(A::InsightMatrix, J::UniformScaling)
    side = LinearAlgebra.checksquare(A)
    return ifelse.(compute("eye", side, :dtype => Bool, :device => device(A)), A .+ J.λ, A)
end

Base.:-(J::UniformScaling, A::InsightMatrix) = -A + J

function LinearAlgebra.dot(A::InsightArray, B::InsightArray)
    length(A) == length(B) || throw(DimensionMismatch("cannot take the dot product of sizes $(size(A)) and $(size(B))"))
    return reduce(+, conj.(A) .* reshaped(B, size(A)); init = eltype(A) === eltype(B) === Bool ? 0 : false)
end

function LinearAlgebra.norm(A::InsightArray, p::Real = 2)
    isempty(A) && return zero(real(float(eltype(A))))
    return compute("linalg.vector_norm", floats(A), :ord => p)[]
end

square(A::InsightMatrix) = (LinearAlgebra.checksquare(A); A)

Base.inv(A::InsightMatrix) = nonsingular(() -> compute("linalg.inv", floats(square(A))))
Base.kron(A::InsightVecOrMat, B::InsightVecOrMat) =
    compute("kron", (padded(X, max(ndims(A), ndims(B))) for X in met(A, B, promote_type(eltype(A), eltype(B))))...)
LinearAlgebra.det(A::InsightMatrix) = compute("linalg.det", floats(square(A)))[]
LinearAlgebra.tr(A::InsightMatrix) = reduce(+, diag(square(A)))
LinearAlgebra.diag(A::InsightMatrix, k::Integer = 0) = compute("diagonal", A, k)
LinearAlgebra.diagm(v::InsightVector) = compute("diag", v)
LinearAlgebra.tril(A::InsightMatrix, k::Integer = 0) = compute("tril", A, k)
LinearAlgebra.triu(A::InsightMatrix, k::Integer = 0) = compute("triu", A, k)
LinearAlgebra.svdvals(A::InsightMatrix) = compute("linalg.svdvals", floats(A))

# LinearAlgebra's factorisation objects work element by element, so they are made of a copy on the
# host. `Insight.linalg` has those that stay on the device.
for f in (:cholesky, :eigen, :eigvals, :eigvecs, :lu, :qr, :svd, :logabsdet, :rank)
    @eval LinearAlgebra.$f(A::InsightMatrix; options...) = $f(download(A); options...)
end

LinearAlgebra.pinv(A::InsightMatrix; options...) = beside(A, pinv(download(A); options...))
LinearAlgebra.opnorm(A::InsightMatrix, p::Real = 2) = opnorm(is_row(A) ? download(A')' : download(A), p)
LinearAlgebra.cond(A::InsightMatrix, p::Real = 2) = cond(download(A), p)
