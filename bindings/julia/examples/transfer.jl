# Moves an array between the program and a device, and shows what keeping it there saves.

using Insight, Printf

const LENGTH, STEPS = 1 << 18, 8

newton(root, x) = (root + x / root) / 2

function staying(x, device)
    root = there = InsightArray(x; device)
    for _ in 1:STEPS
        root = newton.(root, there)
        Insight.eval(root; wait = false)
    end
    return InsightArray(root; device = Insight.device(x))
end

function commuting(x, device)
    root = x
    for _ in 1:STEPS
        root = newton.(InsightArray(root; device), InsightArray(x; device))
        root = InsightArray(root; device = Insight.device(x))
    end
    return root
end

"Finds the square roots of `x`, and prints what that moved and how near it came."
function report(title, find, x, device)
    # The first run is for Julia's compiler.
    Insight.eval(find(x, device))
    before = Insight.profile.counters()
    seconds = @elapsed begin
        roots = find(x, device)
        Insight.eval(roots)
    end
    moved = Insight.profile.counters(since = before).bytes_uploaded >> 20
    @printf "%s took %.1f ms, and moved %d MiB\n" title 1000seconds moved
    @printf "  Every root is within %.1e of sqrt's\n" maximum(abs, roots .- sqrt.(x))
end

function main()
    x = Insight.linspace(1, 100, LENGTH; dtype = Float32)
    Insight.eval(x)
    home = Insight.device(x)
    println("On $home ($(home.name))")
    report("$STEPS Newton steps towards square roots", staying, x, home)

    if Insight.has_device(:gpu)
        gpu = Insight.get_device(:gpu)
        println("\nOn $gpu ($(gpu.name))")
        report("Going there and back for each step", commuting, x, gpu)
        report("Staying there until the end", staying, x, gpu)
    end
end

main()
