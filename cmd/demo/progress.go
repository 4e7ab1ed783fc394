package main

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress is a bar that appears once a run has proved long. The nil progress shows nothing.
type progress struct {
	out   io.Writer
	label string
	from  time.Time
	bar   *progressbar.ProgressBar
}

// newProgress returns nil unless out is a terminal.
func newProgress(out io.Writer, label string) *progress {
	if file, ok := out.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	return &progress{out: out, label: label, from: time.Now().Add(time.Second)}
}

// show takes the share of the run that is done. A bar that cannot be drawn is no reason to stop.
func (p *progress) show(done float64) {
	const steps = 1000
	if p == nil || time.Now().Before(p.from) {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(steps, progressbar.OptionSetWriter(p.out), progressbar.OptionSetDescription(p.label),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetPredictTime(false), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set(int(done * steps))
}

func (p *progress) clear() {
	if p != nil && p.bar != nil {
		_ = p.bar.Clear()
	}
}
