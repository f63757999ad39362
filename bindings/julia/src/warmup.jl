# Runs the common paths while the package is precompiled, so that no program waits for them.

function warm_up()
    call("init", [:cpu])
    for T in (Float32, Float64)
        A = InsightArray(T[1 2 3; 4 5 6])
        v = call("arange", 3; dtype = T, device = call("get_device"))
        B = ifelse.(A .> 2, exp.(2 .* A .+ v'), -A ./ 2) .^ 2
        B[1, 2:end] .= 0
        B[2, 1] = sum(B) + maximum(abs, A * v) + A[1, 2] + argmax(v)
        call("eval", B, mean(B; dims = 1), [v v], B[B.>1], abs.(call("fft.rfft", v)))
        sprint(show, MIME"text/plain"(), B; context = :limit => true)
    end
end

function precompile_common_paths()
    # With `-O0`, the user has asked for the least compiling.
    Base.generating_output() && Base.JLOptions().opt_level > 0 || return
    # Without this, Julia would not keep what it compiles of Base on the way.
    @ccall jl_tag_newly_inferred_enable()::Cvoid
    try
        warm_up()
    catch error
        # The package is of use without a CPU backend too.
        error isa InsightError || rethrow()
    finally
        @ccall jl_tag_newly_inferred_disable()::Cvoid
    end
end
