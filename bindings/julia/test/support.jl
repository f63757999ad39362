# Compares what code does on InsightArrays with what it does on Base's arrays.

# No two extents are the same, so no mix-up of dimensions goes unseen.
const M = [3.0 -1.5 4.0 1.0 -5.5; 9.0 2.0 -6.0 5.0 3.5; -8.0 9.5 7.0 -9.0 0.5]
const CUBE = reshape([(7k % 24) - 11 for k in 1:24], 2, 3, 4)
const V = [2.5, -1.0, 4.0]
const Z = M .+ reverse(M) .* im

"The folder with the plugins of the simulated GPUs `narrow` and `sim`."
const GPUS = ENV["INSIGHT_TEST_PLUGINS"]

"What a demo prints."
function demo(name)
    file = joinpath(pkgdir(Insight), "examples", "$name.jl")
    mktemp() do path, io
        redirect_stdout(() -> Base.include(Module(), file), io)
        close(io)
        read(path, String)
    end
end

to_host(x) = x
to_host(x::InsightArray) = Array(x)
to_host(x::Tuple) = map(to_host, x)

same(x, y) = typeof(x) == typeof(y) && isequal(x, y)
same(x::T, y::T) where {T<:Union{AbstractFloat,Complex}} =
    isapprox(x, y; rtol = 200eps(real(T)), atol = 10eps(real(T)), nans = true)
same(x::Tuple, y::Tuple) = length(x) == length(y) && all(map(same, x, y))

function same(x::AbstractArray, y::AbstractArray)
    return size(x) == size(y) && eltype(x) == eltype(y) && all(same(a, b) for (a, b) in zip(x, y))
end

downloaded() = Insight.profile.counters().bytes_downloaded

"""
Whether `f` gives the same values, types and sizes on copies of some arrays on a device. Unless it
`may_download`, it may read only a few numbers, which shows that it does not loop over elements.
"""
function agrees(@nospecialize(f), @nospecialize(arrays...); may_download = false)
    expected = f(map(copy, arrays)...)
    uploaded = map(InsightArray, arrays)
    before = downloaded()
    result = f(uploaded...)
    bytes = downloaded() - before
    is_ours = result isa InsightArray || !(expected isa AbstractArray)
    stays = may_download || bytes <= 64 && is_ours
    stays && same(to_host(result), expected) && return true
    @error "They differ" result expected bytes
    return false
end

"Tests each line of a block with `agrees`, where names stand for arrays, as in `(A = M, v = V)`."
macro agree(bindings, rest...)
    options, block = rest[1:end-1], rest[end]
    pairs = bindings.head === :tuple ? bindings.args : [bindings]
    names, arrays = [pair.args[1] for pair in pairs], [pair.args[2] for pair in pairs]
    tests = map(filter(line -> !(line isa LineNumberNode), block.args)) do line
        keywords = (Expr(:kw, option.args...) for option in options)
        :(@test agrees(($(names...),) -> $line, $(arrays...); $(keywords...)))
    end
    return esc(Expr(:toplevel, tests...))
end
