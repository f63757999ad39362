# A simulated GPU with no 64-bit types. It takes Julia's integer literals and indices all the same.

Insight.add_backend_search_path(GPUS)
Insight.load_backend(:narrow)

let host = Float32.(M), A = InsightArray(host; device = :narrow)
    @test Insight.device(A .+ host).backend == "narrow"
    @test (2 .* A .+ 1)[[3, 1], :] .^ 2 ≈ (2 .* host .+ 1)[[3, 1], :] .^ 2
    @test A[A.>0.5] == host[host.>0.5] && count(>(0), A) === 10 && argmax(A) == argmax(host)
    @test InsightArray{Float32}(InsightArray(M); device = :narrow) == A
    @test InsightArray{Float64}(A; device = :cpu) == M
    @test_throws "float64" A .* 0.1
    @test_throws Insight.InsightError A .+ InsightArray(host; device = :cpu)
end

@test count("120 Hz", demo("fft")) == 2
