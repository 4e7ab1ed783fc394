// Package viewer shows a running world in a browser, where it can be paused, rewound, profiled and edited.
//
//   - Watch a game: [Serve], once, before its loop.
//   - Choose the address or the limits: [New], then [Viewer.Listen].
//   - Put it on a server of your own: a [Viewer] is an http.Handler.
//
// The viewer reads and writes the world only between frames, on the goroutine that steps it, so it needs
// no lock and shows nothing while the game does not step. With no browser connected it costs a few loads
// a frame. Watching never changes the simulation, and a slow browser gets fewer pictures.
//
// While a browser has paused or slowed a game that calls World.Advance, that call waits, as at a breakpoint.
package viewer

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"path/filepath"

	"github.com/fulcrum/fulcrum/internal/viewer/live"
	"github.com/fulcrum/fulcrum/internal/viewer/picture"
	"github.com/fulcrum/fulcrum/internal/viewer/wire"
	"github.com/fulcrum/fulcrum/world"
)

// Config varies a viewer. The zero Config is the safe one.
type Config struct {
	Title string // empty: the program's name

	// AllowEdits lets a browser on another machine pause, rewind and edit the world. There
	// is no password, so anyone who can connect can do so. Without it they can only watch.
	AllowEdits bool
	// Hosts are the names by which the viewer may be reached, besides localhost and its own IP address.
	Hosts []string
	// MaxBodies is how many bodies are sent to a browser, the nearest first. 0: 20,000.
	MaxBodies int
}

// A Viewer serves a live view of one world. Its methods may be called from any goroutine.
type Viewer struct{ hub *live.Hub }

// Serve starts a viewer on this machine's loopback address, and prints where to
// find it on standard error. Call it on the world's goroutine.
func Serve(w *world.World) (*Viewer, error) {
	v := New(w, Config{})
	url, err := v.Listen("")
	if err != nil {
		_ = v.Close() // it has no listener that could fail to close
		return nil, err
	}
	fmt.Fprintln(os.Stderr, "fulcrum: the viewer is at", url)
	return v, nil
}

// New returns a viewer that is not listening yet. Call it on the world's goroutine. It panics if MaxBodies is negative.
func New(w *world.World, cfg Config) *Viewer {
	if cfg.MaxBodies < 0 {
		panic(fmt.Sprintf("viewer: Config.MaxBodies is %d; give a positive number, or 0 for the default", cfg.MaxBodies))
	}
	hub := live.NewHub(live.Config{AllowEdits: cfg.AllowEdits, Hosts: cfg.Hosts, MaxBodies: cfg.MaxBodies})
	stage := live.NewStage(hub, nil)
	stage.Present(live.Show{
		Title:  cmp.Or(cfg.Title, programName()),
		Camera: wire.Camera{Yaw: 0.6, Pitch: 0.45},
		Panes:  []live.Pane{{World: w, Lens: picture.NewLens(w)}},
	}, false)

	var cancel func()
	cancel = w.OnFrame(func(err error) {
		closed := hub.Closed() // read first, so that the world's settings are sure to have been put back
		stage.AfterFrame(err)
		if closed {
			cancel()
		}
	})
	return &Viewer{hub}
}

func programName() string {
	if len(os.Args) == 0 {
		return "world"
	}
	return filepath.Base(os.Args[0])
}

// Listen serves a TCP address, such as "localhost:8080", in the background, and returns the page's URL.
// The empty address is port 7070 of loopback or, if that is taken, any free port there.
// On any address but loopback the viewer is read-only, unless [Config.AllowEdits] is set.
func (v *Viewer) Listen(addr string) (url string, err error) {
	l, err := live.Listen(addr)
	if err == nil {
		err = v.hub.Serve(l)
	}
	if err != nil {
		return "", fmt.Errorf("fulcrum: the viewer cannot listen: %w", err)
	}
	return live.URL(l.Addr()), nil
}

// ServeHTTP serves the page and its WebSocket. Under a prefix that ends in a slash, use http.StripPrefix.
func (v *Viewer) ServeHTTP(w http.ResponseWriter, r *http.Request) { v.hub.ServeHTTP(w, r) }

// Close drops the browsers and stops listening. An Advance that a browser has paused
// returns, and the world is let go of after its next frame.
func (v *Viewer) Close() error { return v.hub.Close() }
