# Products, transposes and solutions, as LinearAlgebra has them.

const InsightVecOrMat = Union{InsightVector,InsightMatrix}

flip_of(A::AbstractArray) = A isa Adjoint ? adjoint : A isa Transpose ? transpose : nothing
flip_of(A::InsightArray) = A.source isa Lens ? A.source.flip : nothing

"Whether it is a vector's adjoint or transpose, whose product with a vector is a number."
is_row(A::AbstractArray) = flip_of(A) !== nothing && parent(A) isa AbstractVector

function flipped(flip, A::InsightVecOrMat)
    undoes = flip_of(A) === flip || flip_of(A) !== nothing && eltype(A) <: Real
    return undoes ? parent(A) : flipped_view(flip, A)
end

function flipped_view(flip, A::InsightVecOrMat)
    turned(A) = reversed_axes(padded(flip === adjoint ? conj(A) : A, 2))
    write(A, values) = overwrite!(A, reshaped(turned(values), size(A)))
    return lens(turned, write, A, (size(A, 2), size(A, 1)); flip)
end

Base.adjoint(A::InsightVecOrMat) = flipped(adjoint, A)
Base.transpose(A::InsightVecOrMat) = flipped(transpose, A)

"A matrix of one row that came from `source`, as a row vector if that is one."
function like_row(source::AbstractArray, result::InsightMatrix)
    is_row(source) || return result
    elements = reshaped(result, (length(result),))
    return flip_of(source) === adjoint ? adjoint(conj(elements)) : transpose(elements)
end

Base.:*(x::Number, A::InsightMatrix) = like_row(A, x .* A)
Base.:*(A::InsightMatrix, x::Number) = like_row(A, A .* x)
Base.:/(A::InsightMatrix, x::Number) = like_row(A, A ./ x)
Base.:-(A::InsightMatrix) = like_row(A, .-A)

for f in (:+, :-)
    @eval function Base.$f(A::InsightMatrix, B::InsightMatrix)
        promote_shape(A, B)
        return is_row(B) ? like_row(A, $f.(A, B)) : $f.(A, B)
    end
end

"Two arrays in one element type, on the device of the one that is an `InsightArray`."
function met(A::AbstractArray, B::AbstractArray, T::Type)
    model = A isa InsightArray ? A : B
    return map(X -> X isa InsightArray ? with_eltype(T, X) : beside(model, X, T), (A, B))
end

function product(A::AbstractVecOrMat, B::AbstractVecOrMat)
    size(A, 2) == size(B, 1) || mismatch("multiply", A, B)
    term = one(eltype(A)) * one(eltype(B))
    left, right = met(A, B, typeof(term + term))
    result = compute("matmul", padded(left, 2), right)
    return B isa AbstractMatrix ? like_row(A, result) : is_row(A) ? result[1] : result
end

function solution(A::AbstractMatrix, B::AbstractVecOrMat)
    size(A, 1) == size(B, 1) || mismatch("solve with", A, B)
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

for Left in (InsightMatrix, HOST_MATRICES...),
    Right in (InsightVector, InsightMatrix, Vector, HOST_MATRICES...)

    Left === InsightMatrix || Right <: InsightArray || continue
    @eval Base.:*(A::$Left, B::$Right) = product(A, B)
    @eval Base.:\(A::$Left, B::$Right) = solution(A, B)
end

Base.:*(row::Adjoint{<:Number,<:Vector}, v::InsightVector{<:Number}) = product(row, v)
Base.:*(row::Transpose{T,<:Vector}, v::InsightVector{T}) where {T<:Real} = product(row, v)
Base.:*(v::InsightVector, A::InsightMatrix) = product(v, A)
Base.:*(v::Vector, A::InsightMatrix) = product(v, A)
Base.:*(A::InsightMatrix, v::Union{AbstractRange,SubArray{<:Any,1}}) = product(A, v)
Base.:*(A::SubArray{<:Any,2}, v::InsightVector) = product(A, v)

function Base.:*(D::Diagonal, A::InsightMatrix)
    size(D, 2) == size(A, 1) || mismatch("multiply", D, A)
    return D.diag .* A
end

function Base.:*(A::InsightMatrix, D::Diagonal)
    size(A, 2) == size(D, 1) || mismatch("multiply", A, D)
    return like_row(A, A .* transpose(D.diag))
end

identity_like(A::InsightMatrix, T::Type) =
    compute("eye", LinearAlgebra.checksquare(A), :dtype => T, :device => device(A))

Base.one(A::InsightMatrix) = identity_like(A, eltype(A))
Base.:+(A::InsightMatrix, J::UniformScaling) = ifelse.(identity_like(A, Bool), A .+ J.λ, A)
Base.:-(J::UniformScaling, A::InsightMatrix) = -A + J

function LinearAlgebra.dot(A::InsightArray, B::InsightArray)
    length(A) == length(B) || mismatch("take the dot product of", A, B)
    return reduce(+, conj(A) .* reshaped(B, size(A)))
end

LinearAlgebra.dot(x::InsightVector, A::InsightMatrix, y::InsightVector) = dot(x, A * y)

function LinearAlgebra.norm(A::InsightArray, p::Real = 2)
    isempty(A) && return zero(real(float(eltype(A))))
    return compute("linalg.vector_norm", floats(A), :ord => p)[]
end

square(A::InsightMatrix) = (LinearAlgebra.checksquare(A); A)

Base.inv(A::InsightMatrix) = nonsingular(() -> compute("linalg.inv", floats(square(A))))
Base.kron(A::InsightVecOrMat, B::InsightVecOrMat) =
    compute("kron", map(X -> padded(X, max(ndims(A), ndims(B))), gathered(Any[A, B]))...)
LinearAlgebra.det(A::InsightMatrix) = compute("linalg.det", floats(square(A)))[]
LinearAlgebra.tr(A::InsightMatrix) = reduce(+, diag(square(A)))
LinearAlgebra.diag(A::InsightMatrix, k::Integer = 0) = compute("diagonal", A, k)
LinearAlgebra.diagm(v::InsightVector) = compute("diag", v)
LinearAlgebra.tril(A::InsightMatrix, k::Integer = 0) = compute("tril", A, k)
LinearAlgebra.triu(A::InsightMatrix, k::Integer = 0) = compute("triu", A, k)
LinearAlgebra.issymmetric(A::InsightMatrix) = A == transpose(A)
LinearAlgebra.ishermitian(A::InsightMatrix) = A == A'
LinearAlgebra.svdvals(A::InsightMatrix) = compute("linalg.svdvals", floats(A))
