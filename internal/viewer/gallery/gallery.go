// Package gallery shows the demo's scenes in a browser. It is what "demo serve" runs;
// a game that wants to see its own world needs only package viewer.
package gallery

import (
	"context"
	"fmt"
	"time"

	"github.com/fulcrum/fulcrum/internal/viewer/live"
)

// Options vary the gallery.
type Options struct {
	Addr       string // empty: port 7070 of loopback or, if that is taken, any free port there
	AllowEdits bool   // let browsers on other machines do more than watch
	// Ready, if not nil, is called with the page's URL once the gallery is listening.
	Ready func(url string)
}

// Serve runs the gallery until ctx is done. Scenes run only while a browser is drawing them.
func Serve(ctx context.Context, o Options) error {
	hub := live.NewHub(live.Config{AllowEdits: o.AllowEdits})
	defer hub.Close()
	d, err := newDirector(hub)
	if err != nil {
		return err
	}
	defer d.close()
	l, err := live.Listen(o.Addr)
	if err != nil {
		return fmt.Errorf("cannot listen: %w", err)
	}
	if err := hub.Serve(l); err != nil {
		return err
	}
	if o.Ready != nil {
		o.Ready(live.URL(l.Addr()))
	}
	return d.run(ctx)
}

// run steps the scene whenever a frame is due, and serves the browsers in between.
func (d *director) run(ctx context.Context) error {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-d.hub.Woken():
		case <-timer.C:
		}
		running := d.hub.Attended() && !d.ours().Paused()
		if !running {
			d.pacer.rest()
		} else if elapsed, due := d.pacer.take(time.Now()); due {
			if err := d.step(elapsed); err != nil {
				return err
			}
		}
		d.stage.Poll()
		switch {
		case running:
			timer.Reset(min(time.Until(d.pacer.due), live.PollEvery))
		case d.hub.Attended():
			timer.Reset(live.PollEvery)
		}
	}
}
