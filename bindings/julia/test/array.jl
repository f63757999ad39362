# The array against Base's: copies, indices, views, shapes and display.

for T in (Bool, Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64, Float32, Float64,
          ComplexF32, ComplexF64)
    host = T[1 0 1; 1 1 0]
    A = InsightArray(host)
    @test A isa AbstractMatrix{T} && A[2, 1] === one(T) && same(Array(A), host)
end
@test size(InsightArray{Float32}(undef, 2, 0, 3)) == (2, 0, 3)
for f in (size, Array, collect, first, A -> A[1, 2])
    @test isconcretetype(Base.infer_return_type(f, (InsightMatrix{Float32},)))
end
@test InsightArray(fill(2.5))[] === 2.5
@test InsightVector{Float32}(1:3) == [1, 2, 3]
@test_throws InexactError InsightArray{Int}(InsightArray(V))
@test_throws "cannot hold Float16" InsightArray(Float16[1])

@agree (A = M, C = CUBE, v = V) begin
    A[2, 4], A[8], A[end], A[CartesianIndex(3, 2)], A[2, 3, 1]
    C[2, 1, 3], C[17]
    A[2, :]
    A[:, 2:end]
    A[end:-1:1, 5:-2:1]
    A[3:2, :]
    A[:]
    A[4:11]
    A[[3, 1], [5, 1, 2]]
    A[[2 7 1; 15 3 3]]
    A[[true, false, true], 2]
    A[A.>0]
    A[v.>0, :]
    A[sortperm(v), 2:3]
    A[[CartesianIndex(1, 5), CartesianIndex(3, 2)]]
    A[CartesianIndices((2:3, 1:4))]
    C[[2, 1], :, [4, 1, 3]]
    C[2, :, [4 1; 2 2]]
    C[C[:, :, 1].>0, 2:3]
    v[:, :]
    reshape(A, 5, 3)
    reshape(C, :, 6)
    vec(A')
    dropdims(C[:, 2:2, :]; dims = 2)
    permutedims(C, (3, 1, 2))
    permutedims(A), permutedims(v)
    reverse(A), reverse(A; dims = 2), reverse(v)
    circshift(C, (1, -1)), circshift(v, 1)
    repeat(A, 2), repeat(v, 1, 2), repeat(A; inner = (1, 2), outer = (2, 1, 2))
    [A; A], [A v], [v; 1; [2, 3]], [0; v], [M A]
    [A v; v' 1:1 1:1 1:1]
    cat(A, A; dims = 3), cat(A, v; dims = (1, 2))
    [0; 0; v], [A;;; M], rot180(A), rotl90(A), rotr90(A), reverse(A[:], 2, 9)
    stack([v, 2v]), stack([A, A]; dims = 1)
    diff(A; dims = 2), diff(v)
    zero(A), fill!(similar(C, Float32, 4, 1), 2), float(C)
    selectdim(C, 3, 2), eachcol(A)[4]
end

# Writes, and views that share them.
@agree (A = M, C = CUBE, v = V) begin
    (A[2, 4] = 7; A[11] = -1; A)
    (A[:, 2] = v; A[1, 2:4] = [1, 2, 3]; A)
    (A[[3, 1], [5, 1, 2]] = [1 2 3; 4 5 6]; A)
    (A[2:3, 1:3] = 1:6; A)
    (A[A.<0] .= 0; A)
    (A[5:7] .+= v; A)
    (C[[2, 1], 2, [4, 1]] .= [10, 20]; C)
    (A[:, 2:end] = A[:, 1:end-1]; A)
    (A .= v; A)
    (A .= V .+ 1; C .= 2.0; (A, C))
    (B = copy(A); D = deepcopy(A); S = A[:, 1]; y = 3A; A .= 0; (A, B, D, S, y))
    (w = view(A, 2, :); w[3] = 100; A[2, 1] = -100; (A, w))
    (w = @view A[2:3, [5, 1]]; view(w, :, 2) .= [7, 8]; A)
    (R = reshape(A, 5, 3); R[4, 2] = 0; fill!(view(R, 1, :), 1); (A, R))
    (vec(C)[5:8] .= 0; A'[4, 1] = 50; (A, C))
    (foreach(column -> column .-= v, eachcol(A)); A)
    (copyto!(A, 4, v, 2, 2); copyto!(v, 4:6); (A, v))
    (sort!(view(A, 1, :)); reverse!(v); clamp!(C, -3, 3); (A, v, C))
    (B = +A; B[2] = 0; view(v, [1, 1, 2]) .= [7, 8, 9]; (A, v))
    copyto!(copy(A), M'), copyto!(copy(A), M .> 0), copyto!(v, view(M, :, 2)), copyto!(C, (1, 2))
    circshift!(similar(A), A, (1, 2)), permutedims!(similar(C, 4, 2, 3), C, (3, 1, 2))
    circshift!(copy(v), 1), permute!(v, [3, 1, 2])
    rand!(Xoshiro(1), copy(A)), randn!(Xoshiro(1), A)
end
@agree (z = Z,) begin
    (z'[4, 1] = 2 + 3im; z)
end

@agree (A = M, v = V) may_download = true begin
    collect(A), Array{Float32}(A), Vector(v), [x for x in A], (v...,)
    A == M, M == A, A == A', A == copy(A), A ≈ M .+ 1e-12, A ≈ 2A, isequal(A, M), hash(A)
    (host = zeros(3, 5); host .= A .+ v; host)
    (host = copy(M); host[A.>0] .= 0; host[:, 2] = v; host), BitArray(A .> 0)
    replace(A, 4 => 0), replace!(v, -1 => NaN), shuffle(Xoshiro(1), A)
    M[A.>0], 4 in A, unique([v; v])
    repr(A), repr(v)
end

let A = InsightArray(M)
    for index in ((0,), (16,), (4, 1), (:, 6), (2:4, 1), ([1, 0], 1), (InsightArray([-1]), 1),
                  (trues(2), 1))
        @test_throws BoundsError A[index...]
        @test_throws BoundsError view(A, index...)
    end
    @test_throws DimensionMismatch A[:, 1] = [1, 2]
    @test_throws DimensionMismatch A .= ones(5)
    @test_throws DimensionMismatch reshape(A, 4, 4)
    @test_throws "use `.=`" A[:, 1] = 0
    @test_throws InexactError InsightArray(CUBE)[1] = 0.5
    @test_throws InexactError InsightArray([1, 2, 3]) .= A[:, 2]
    @test_throws "an element twice" view(A, [1, 1], :)'[2, 1] = 0
    @test A == M

    for read in (collect, Array, A -> foreach(identity, A), A -> repr("text/plain", A))
        before = downloaded()
        read(A)
        @test downloaded() - before == sizeof(M)
    end
end

let context = (:limit => true, :displaysize => (12, 40))
    body(A) = split(sprint(show, MIME"text/plain"(), A; context), '\n'; limit = 2)
    tall = reshape(1.0:30_000, 300, 100)
    @test body(InsightArray(M))[1] == "3×5 InsightMatrix{Float64} on $(Insight.get_device()):"
    for A in (M, V, CUBE, collect(tall), collect(tall[:, 1]), fill(1))
        @test body(InsightArray(A))[2] == body(A)[2]
    end
end

let x = InsightArray(zeros(Int, 1 << 20))
    x[1] = 1
    before = Insight.profile.counters()
    for at in 2:20
        x[at] = x[at-1] + 1
    end
    @test Insight.profile.counters(since = before).bytes_allocated < 1 << 20 && x[20] == 20
end
