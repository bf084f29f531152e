//go:build bench && linux

package bench

import (
	"cmp"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A cost is what a whole process took.
type cost struct {
	wall, cpu seconds
	memory    mebibytes // resident, at its peak
}

// A job makes a command anew for each run.
type job func() *exec.Cmd

func in(folder, program string, args ...string) job {
	return func() *exec.Cmd {
		command := exec.Command(program, args...)
		command.Dir = folder
		return command
	}
}

// output runs a command, which must succeed, and returns its standard output.
func (b bench) output(command *exec.Cmd) string {
	b.Helper()
	var stderr strings.Builder
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		b.Fatalf("%.500s: %v\n%.2000s%.2000s", command, err, stdout, &stderr)
	}
	return string(stdout)
}

// once measures a command, which must succeed. Its output goes to a file, since
// draining a pipe would take a core from it.
func (b bench) once(command *exec.Cmd) cost {
	b.Helper()
	log, err := os.CreateTemp(b.scratch, "output")
	b.must(err)
	defer log.Close()
	command.Stdout, command.Stderr = log, log
	started := time.Now()
	err = command.Run()
	wall := time.Since(started)
	if err != nil {
		text, _ := os.ReadFile(log.Name()) // only for the message
		b.Fatalf("%.500s: %v\n%s", command, err, text[max(0, len(text)-2000):])
	}
	state := command.ProcessState
	return cost{
		wall:   seconds(wall.Seconds()),
		cpu:    seconds((state.UserTime() + state.SystemTime()).Seconds()),
		memory: mebibytes(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024,
	}
}

// medians runs the jobs in turns, so that a change in the machine's load meets all alike.
func (b bench) medians(runs int, jobs ...job) []cost {
	b.Helper()
	samples := make([][]cost, len(jobs))
	for range runs {
		for i, j := range jobs {
			samples[i] = append(samples[i], b.once(j()))
		}
	}
	results := make([]cost, len(jobs))
	for i, s := range samples {
		results[i] = cost{
			wall:   medianWall(s),
			cpu:    median(s, func(c cost) seconds { return c.cpu }),
			memory: median(s, func(c cost) mebibytes { return c.memory }),
		}
	}
	return results
}

func median[T cmp.Ordered](samples []cost, part func(cost) T) T {
	slices.SortFunc(samples, func(a, b cost) int { return cmp.Compare(part(a), part(b)) })
	return part(samples[len(samples)/2])
}

func medianWall(samples []cost) seconds {
	return median(samples, func(c cost) seconds { return c.wall })
}
