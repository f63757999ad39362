# Reductions, searches and sorts against Base's.

for dims in (:, 1, 2, (1, 3), 4), f in (sum, maximum, mean, var, (A; dims) -> count(>(0), A; dims))
    @test agrees(A -> f(A; dims), CUBE)
end

@agree (A = M, C = CUBE, v = V) begin
    prod(v), minimum(A), sum(abs2, A; dims = 2), maximum(abs, C; dims = 3), sum(v; init = 10)
    sum(Int8.(C)), reduce(+, Int8.(abs.(C) .* 9))
    sum(Float32.(A)), sum(Float32.(A); init = 0.0), sum(A; dims = 1, init = 1.0), sum(A .> 0)
    mapreduce(line -> 2line, max, A; dims = 1), mapreduce(*, +, v, v)
    sum(A[:, 1:0]), sum(A[:, 1:0]; dims = 2), maximum(v[1:0]; init = -1.0)
    any(A .> 9), all(>(-10), A), any(isodd, C; dims = 2), count(A .> 0), reduce(&, A .> 0)
    extrema(A)
    std(A; dims = 2), var(A; corrected = false)
    mean(abs, A), median(A; dims = 2), median(C)
    cumsum(v), cumsum(C; dims = 2), cumprod(A; dims = 1), cumsum(A; dims = 3)
    accumulate(max, A; dims = 2), accumulate(+, A), accumulate(+, v; init = 1)
    argmax(A)
    findmin(A)
    argmin(v), findfirst(<(0), v), findfirst(>(99), A)
    findfirst(<(-5), A)
    findlast(A .> 5)
    filter(>(0), A)
    sort(v), sort(v; rev = true), sort(A; dims = 2), sort(A; dims = 1, by = abs)
    sortperm(v; rev = true)
    partialsort(A[:], 4), partialsortperm(A[:], 1:3; rev = true)
    sum!(copy(v), A), maximum!(abs, A[1:1, :], A), prod!(v, A; init = false)
    cumsum!(similar(v), v), cumsum!(similar(A), Int8(100) .* (A .> 0); dims = 2)
end

@agree (A = M, C = CUBE, v = V) may_download = true begin
    findall(>(0), A), findall(v .> 0), findall(C .== 99)
    findmax(A; dims = 2), argmin(C; dims = 3), argmax(C; dims = (1, 2)), findmax(abs, A)
    extrema(A; dims = 1), quantile(v, 0.3), cor(A; dims = 2), sum!(zeros(3), A)
    sort(A; dims = 2, lt = >), sortperm(A; dims = 1)
end

# Of equal elements, the first is that in column-major order.
@test agrees(argmax, [0 1 0; 1 0 1])
@test agrees(x -> (findmax(x), sort(x)), [2, NaN, 9, NaN]; may_download = true)
@test agrees(Z -> (sum(Z; dims = 1), mean(Z)), Z)

let A = InsightArray(M)
    @test_throws ArgumentError sum(A; dims = 0)
    @test_throws ArgumentError sum(A; dims = -1)
    @test_throws ArgumentError maximum(A[1:0])
    @test_throws DimensionMismatch sum!(zeros(5), A)
    @test_throws "must be Bool" any(A)
    @test_throws "Insight.scan" reduce(-, A)
end
