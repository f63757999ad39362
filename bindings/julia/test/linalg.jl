# Products and solutions against LinearAlgebra's.

const S = [4.0 1 2; -1 5 0.5; 2 3 6]

@agree (A = M, v = V, S = S, z = Z, C = CUBE) begin
    A', transpose(z), z', v', v''
    A' * A, A * A', A' * v, S * S * v, z' * A, C[:, :, 1] * A
    M' * A, A' * M, A' * V, S * M, V' * A
    v' * v, v' * S * v
    (2v' + v') * v, (v' * S) * v
    z[:, 1]' * z[:, 2]
    transpose(z[:, 1]) * z[:, 2]
    v * v', v' * A, (z[:, 1]' * z)'
    S \ v, S \ A, S \ V, A' \ A[1, :], A \ v, A' / S
    inv(S), S^2, S + 2I, I - S, kron(A, v)
    det(S), tr(S)
    dot(z, z)
    norm(A), norm(v, 1)
    diag(A, 1), diagm(v), tril(A), triu(A, 1), svdvals(A), normalize(v)
    mul!(copy(A), S, A), mul!(copy(v), S, v, 2, 3), mul!(copy(v), M, A[1, :]), mul!(S, v, v')
    Diagonal(v) * A, S * Diagonal(V), A * (1:5), view(M, :, 1:3) * v, V * v', one(S)
    dot(v, S, v), issymmetric(A * A'), ishermitian(S)
    lmul!(2, copy(A)), axpy!(2, A, copy(A)), transpose!(copy(A'), A), tril!(A), normalize!(v)
end

@agree (A = M, S = S) may_download = true begin
    svd(A).S, qr(A).R, lu(S).U, eigvals(S), pinv(A), opnorm(A), rank(A), cond(S), exp(S)
    UpperTriangular(S) * V
end

let A = InsightArray(M)
    @test_throws DimensionMismatch A * A
    @test_throws DimensionMismatch inv(A)
    @test_throws SingularException InsightArray(ones(2, 2)) \ [1.0, 2.0]
end
