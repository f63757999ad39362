# Functions that write to an argument. Each computes a new array, and stores that.

"Copies an array to another, which must have its size."
function store!(into::AbstractArray, values::AbstractArray)
    size(into) == size(values) || mismatch("copy between", values, into)
    return into .= values
end

# Base has methods for any vector, which would be as specific.
for Kind in (InsightArray, InsightVector)
    @eval Base.reverse!(A::$Kind; dims = :) = overwrite!(A, reverse(A; dims))
    @eval Base.sort!(A::$Kind; options...) = overwrite!(A, sort(A; options...))
end

Base.reverse!(v::InsightVector, from::Integer, to::Integer) = (reverse!(view(v, from:to)); v)
Base.reverse(v::InsightVector, from::Integer, to::Integer) = reverse!(copy(v), from, to)
Base.circshift!(v::InsightVector, shift::Integer) = overwrite!(v, circshift(v, shift))
Base.circshift!(into::InsightArray, A::InsightArray, shifts::Tuple{Integer,Vararg{Integer}}) =
    store!(into, circshift(A, shifts))
Base.permute!(v::InsightVector, order::AbstractVector) = store!(v, v[order])
Base.permutedims!(into::InsightArray, A::InsightArray, order) = store!(into, permutedims(A, order))
Base.clamp!(A::InsightArray, low, high) = A .= clamp.(A, low, high)

Base.map!(f, into::InsightArray, A::InsightArray, others::AbstractArray...) =
    copyto!(into, map(f, A, others...))

"An array in a type that also holds the elements of another, which will take its totals."
widened(A::InsightArray, into::AbstractArray) =
    with_eltype(promote_type(eltype(A), eltype(into)), A)

for (f, op) in (:sum => +, :prod => *, :maximum => max, :minimum => min)
    @eval function Base.$(Symbol(f, :!))(
        g::Function, into::AbstractArray, A::InsightArray; init::Bool = true)
        dims = filter(dim -> size(into, dim) == 1, 1:ndims(A))
        result = $f(widened(mapped(g, A), into); dims)
        all(dim -> size(into, dim) == size(result, dim), 1:max(ndims(into), ndims(A))) ||
            mismatch("reduce between", A, into)
        return init ? into .= result : into .= $op.(into, result)
    end
end

Base.accumulate!(op, into::InsightArray, A::InsightArray; options...) =
    store!(into, accumulate(op, widened(A, into); options...))
Base.cumsum!(into::InsightArray, v::InsightVector; dims::Integer = 1) =
    accumulate!(Base.add_sum, into, v; dims)

LinearAlgebra.lmul!(x::Number, A::InsightArray) = A .= x .* A
LinearAlgebra.rmul!(A::InsightArray, x::Number) = A .= A .* x
LinearAlgebra.rdiv!(A::InsightArray, x::Number) = A .= A ./ x
LinearAlgebra.tril!(A::InsightMatrix, k::Integer) = overwrite!(A, tril(A, k))
LinearAlgebra.triu!(A::InsightMatrix, k::Integer) = overwrite!(A, triu(A, k))
LinearAlgebra.transpose!(into::InsightMatrix, A::AbstractMatrix) = store!(into, transpose(A))
LinearAlgebra.adjoint!(into::InsightMatrix, A::AbstractMatrix) = store!(into, A')

LinearAlgebra.axpy!(α, x::InsightArray, y::InsightArray) = axpby!(α, x, true, y)

function LinearAlgebra.axpby!(α, x::InsightArray, β, y::InsightArray)
    length(x) == length(y) || mismatch("add", x, y)
    return y .= reshaped(x, size(y)) .* α .+ y .* β
end

for Left in (InsightVecOrMat, VecOrMat), Right in (InsightVecOrMat, VecOrMat)
    Left === Right === VecOrMat && continue
    @eval function LinearAlgebra.mul!(
        C::Union{InsightVecOrMat,VecOrMat}, A::$Left, B::$Right, α::Number, β::Number)
        AB = product(copy(A), B)
        size(C) == size(AB) || mismatch("copy between", AB, C)
        return iszero(β) ? C .= AB .* α : C .= AB .* α .+ C .* β
    end
end
