# Runs the test files that the arguments name, or all.

using Insight, LinearAlgebra, Statistics, Test

include("support.jl")

const FILES = ["array", "broadcast", "reductions", "linalg", "functions", "process"]

@testset verbose = true "Insight" begin
    @test isempty(detect_ambiguities(Insight.Internal))
    @testset "$name" for name in (isempty(ARGS) ? FILES : ARGS)
        include("$name.jl")
    end
end
