# A tour of arrays: making, broadcasting, slicing, reducing, fusing, and moving to a GPU.

using Insight, Printf, Statistics

function integrate_a_bell_curve(device)
    steps = 1_000_000
    x = Insight.linspace(-8, 8, steps + 1; dtype = Float32, device)
    Insight.eval(x)
    bell(x) = exp(-x^2)
    before = Insight.profile.counters()
    area = sum(bell, x) * 16 / steps
    work = Insight.profile.counters(since = before)
    @printf "The area under exp(-x²) is %.6f; √π is %.6f\n" area √π
    println("$steps steps took $(work.kernels_launched) kernels and $(work.bytes_allocated) bytes")
end

function present(title, A)
    println("\n", title)
    show(stdout, MIME"text/plain"(), A)
    println()
end

function main()
    device = Insight.get_device()
    println("On $device ($(device.name))")

    A = InsightArray(Float32[1 2 3; 4 5 6])
    row = InsightArray(Float32[10 20 30])
    present("A", A)
    present("2A .+ row", 2A .+ row)
    present("A[:, end:-1:1]", A[:, end:-1:1])
    present("The mean of each column", mean(A; dims = 1))
    present("A times its transpose", A * A')

    doubled = 2A
    A[1, 2:end] .= 0
    present("Laziness never shows: after doubled = 2A and A[1, 2:end] .= 0, A is", A)
    present("and doubled, though it is computed only now, is still", doubled)

    try
        A + A'
    catch error
        println("\nA mistake is an error at the call that made it\n", sprint(showerror, error))
    end

    println("\nAn expression is fused, and stores no temporaries")
    integrate_a_bell_curve(device)

    if Insight.has_device(:gpu)
        gpu = Insight.get_device(:gpu)
        println("\nThe same code on $gpu ($(gpu.name))")
        integrate_a_bell_curve(gpu)
    end
end

main()
