# The library's own functions: arguments, results, docstrings, errors, warnings and scans.

let A = InsightArray(M)
    @test Insight.sum(A; axis = 1) == vec(sum(M; dims = 1))
    @test Insight.sum(M, -1) == Insight.sum(A, [2]) == vec(sum(M; dims = 2))
    @test Insight.argmax(A; axis = 2) == [3, 1, 2]
    @test Insight.take(A, [5, 1]; axis = 2) == M[:, [5, 1]]
    @test Insight.reshape(A, (5, 3)) == permutedims(reshape(M', 3, 5))
    @test Insight.zeros([2, 3], Float32) isa InsightMatrix{Float32}
    @test Insight.concat([A, M]) == [M; M]
    @test Insight.stencil.pad(1:2, [1 2]; mode = :edge) == [1, 1, 2, 2, 2]
    @test Insight.fft.fft([1.0, 2.0]) == Insight.call("fft.fft", [1.0, 2.0]) == [3, -1]
    @test Insight.result_type(A, ComplexF32) === ComplexF64
    @test Insight.iinfo(UInt64) === (bits = 64, max = typemax(UInt64), min = 0, dtype = UInt64)
    @test Insight.meshgrid(1:2, 1:3; indexing = :ij)[2] == [1 2 3; 1 2 3]

    (; U, S, Vh) = Insight.linalg.svd(A; full_matrices = false)
    @test U .* S' * Vh ≈ M

    Insight.put!(view(A, 2, :), [1, -1], 0)
    @test A[2, :] == [0, 2, -6, 5, 0]
    @test_throws "must be an InsightArray" Insight.put!(copy(M), 1, 0)

    mktempdir() do folder
        path = joinpath(folder, "both.npz")
        Insight.io.save_npz(path, (a = A, v = V))
        @test Insight.io.load_npz(path) == (a = A, v = V)
        @test_throws SystemError Insight.io.load(joinpath(folder, "absent.npy"))
        @test_throws Insight.InsightError Insight.io.load(path)

        table = joinpath(folder, "table.csv")
        give_up(writer) = (writer.write(M); error("halfway"))
        @test_throws "halfway" Insight.io.CsvWriter(give_up, table)
        @test !isfile(table)
        Insight.io.CsvWriter(writer -> writer.write(M), table)
        @test Insight.io.CsvReader(collect, table; block = 2) == [M[1:2, :], M[3:3, :]]
    end

    @test_throws "count from 1" Insight.sum(A; axis = 0)
    @test_throws "no `dims`" Insight.sum(A; dims = 1)
    @test_throws "take no Regex" Insight.sum(r"x")
    @test_throws ArgumentError Insight.fft.fft(A; norm = :none)
    @test_throws DimensionMismatch Insight.add(A, V)
    @test_throws OutOfMemoryError Insight.eval(Insight.ones(1 << 55))
    @test_logs (:warn, r"128") Insight.signal.welch(ones(50); nperseg = 128)
end

let rng = Insight.random.Generator(7), twin = Insight.random.default_rng()
    twin.set_state(rng.get_state())
    @test twin isa Insight.random.Generator && :normal in propertynames(rng)
    @test rng.normal(0, 2; size = (2, 3)) == twin.normal(0, 2; size = (2, 3))
    @test sort(rng.permutation(4)) == 1:4
    @test_throws "has no `nromal`" rng.nromal
    @test_throws "cannot be copied" deepcopy(rng)
end

let cpu = Insight.get_device(:cpu)
    @test cpu in Insight.devices() && cpu.kind === :cpu && Float64 in cpu.dtypes
    @test Insight.device(InsightArray(V; device = cpu)') == cpu
    @test_throws Insight.InsightError InsightArray(V; device = "cpu:7")
end

docstring(owner, name) = join(only(values(Docs.meta(owner)[Docs.Binding(owner, name)].docs)).text)

for (path, f) in Insight.Internal.FUNCTIONS
    parts = Symbol.(split(path, '.'))
    owner = foldl(getglobal, parts[1:end-1]; init = Insight)
    if owner isa Module
        path == "has_device" && continue
        @test getglobal(owner, nameof(f)) === f && contains(docstring(owner, nameof(f)), "$f(")
    else
        doc = docstring(foldl(getglobal, parts[1:end-2]; init = Insight), parts[end-1])
        @test contains(doc, parts[end] === :new ? "$(parts[end-1])(" : "object.$(parts[end])(")
    end
end
@test contains(docstring(Insight, :scatter), "(x, indices, values, axis = 1; mode = :replace)")

let A = InsightArray(M), decay(level, x) = level / 2 + x
    last, levels = Insight.scan((level, x) -> (decay(level, x), decay(level, x)), 0, A; dims = 2)
    @test levels ≈ accumulate(decay, M; dims = 2, init = 0.0) && last ≈ levels[:, end]

    step((total, count), (x, weight)) = (yield(); ((total + weight * x, count + 1), nothing))
    (totals, counts), nothing_else = Insight.scan(step, (1:5, 0), (A, V); reverse = true)
    @test totals ≈ (1:5) + M'V && nothing_else === nothing
    @test counts == fill(3, 5) && eltype(counts) === Int

    @test_throws "use `ifelse`" Insight.scan((most, x) -> (x > most ? x : most, x), 0.0, A)
    @test_throws "element by element" Insight.scan((count, x) -> (count + Int(x), x), 0, A)
end
