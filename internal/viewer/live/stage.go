package live

import (
	"reflect"
	"slices"
	"time"

	"github.com/fulcrum/fulcrum/internal/viewer/inspect"
	"github.com/fulcrum/fulcrum/internal/viewer/picture"
	"github.com/fulcrum/fulcrum/internal/viewer/wire"
	"github.com/fulcrum/fulcrum/schedule"
	"github.com/fulcrum/fulcrum/world"
)

// statusEvery is the time between statuses, when no command has changed anything.
const statusEvery = 100 * time.Millisecond

// A Show is what a stage presents: one world, or several that go through the same frames side by side.
type Show struct {
	Title  string
	Camera wire.Camera
	Panes  []Pane
}

// A Pane is one world of a show.
type Pane struct {
	*world.World
	Lens *picture.Lens
}

// A Director is a program that exists to be watched, and so lets the browser run it.
type Director interface {
	// Direct is offered each command before the stage is, and reports whether it has dealt with it.
	Direct(c *wire.Command) (done bool, err error)
	// Describe returns its part of a status, which it must not change afterwards.
	Describe() *wire.Gallery
	// FrameTime returns the seconds of a typical frame.
	FrameTime() float64
}

// A Stage is the hub's side in the worlds' goroutine.
type Stage struct {
	hub      *Hub
	director Director // nil for a game
	show     Show
	serial   int

	watched   bool
	version   uint64    // counts all that may have changed the picture
	changes   uint64    // counts commands
	shootFrom time.Time // no picture is taken before this
	turn      int       // the client that is served first

	found     settings // as the game had them
	frameTime float64  // of the last frame that had any
	failure   string
	charted   schedule.Clock
	chart     *wire.Chart
	profile   profile
	history   history
	drag      drag
}

// NewStage returns a stage that has no show yet. The director may be nil.
func NewStage(hub *Hub, director Director) *Stage {
	return &Stage{hub: hub, director: director, frameTime: 1.0 / 60}
}

// Present puts on a show. If it is a replay of the last, browsers keep their cameras.
func (s *Stage) Present(show Show, replay bool) {
	watched := s.watched
	if watched {
		s.close()
	}
	if s.show = show; !replay {
		s.serial++
	}
	if s.changes++; watched {
		s.open()
	}
}

func (s *Stage) lead() *world.World { return s.show.Panes[0].World }

// open starts what is only worth doing while somebody watches.
func (s *Stage) open() {
	s.watched, s.failure = true, ""
	s.version++
	s.found = settings{profiling: s.lead().Profiling()}
	s.lead().SetProfiling(true)
	s.history.record(s.show.Panes, s.allowance(0))
}

// close undoes open, so that a game is not left paused by a tab that has gone.
func (s *Stage) close() {
	s.drag.drop()
	if s.director == nil {
		s.found.restore(s.lead())
	}
	s.watched, s.history, s.profile = false, history{}, profile{}
}

// Observe takes note of a frame that every pane has just run, and of the first pane's result.
func (s *Stage) Observe(err error) {
	if !s.watched {
		return
	}
	s.version++
	if err != nil {
		s.failure = err.Error()
	}
	if seconds, work := s.profile.record(s.lead()); seconds > 0 {
		s.frameTime = seconds / max(s.lead().TimeScale(), 1e-3)
		s.history.record(s.show.Panes, s.allowance(work))
	}
}

// allowance returns the time that may go on snapshots after a frame that took so long.
func (s *Stage) allowance(work time.Duration) time.Duration {
	if s.director != nil {
		return max(work/5, 500*time.Microsecond)
	}
	return max(work/50, 15*time.Microsecond)
}

// Poll carries out the browsers' commands, and takes a picture for each that wants one. It never waits.
func (s *Stage) Poll() {
	clients := s.hub.watchers()
	if len(clients) == 0 || s.hub.Closed() {
		if s.watched {
			s.close()
		}
		return
	}
	if !s.watched {
		s.open()
	}
	if s.drag.by != nil && !slices.Contains(clients, s.drag.by) {
		s.drag.drop()
	}
	for _, c := range clients {
		for range len(c.commands) {
			command := <-c.commands
			if err := s.do(c, &command); err != nil {
				c.tell(err.Error())
			}
		}
	}
	s.turn++
	for i := range clients {
		s.serve(clients[(s.turn+i)%len(clients)])
	}
}

// serve fills a client's parcel, if it is waiting and there is anything new.
func (s *Stage) serve(c *client) {
	view := c.view.Load()
	if len(c.empty) == 0 || view == c.sentView && s.version == c.sentVersion {
		return
	}
	began := time.Now()
	if began.Before(s.shootFrom) {
		return
	}
	p := <-c.empty
	p.show, p.view, p.status = s.serial, *view, nil
	if camera := s.show.Camera; view.Show != s.serial {
		p.view = wire.View{Follow: camera.Follow, Target: camera.Target, Distance: float64(camera.Distance), Layers: view.Layers}
	}
	p.shots = slices.Grow(p.shots[:0], len(s.show.Panes))[:len(s.show.Panes)]
	for i, pane := range s.show.Panes {
		pane.Lens.Take(&p.shots[i], &p.view)
	}
	reselected := c.sentView == nil || view.Selected != c.sentView.Selected || view.Pane != c.sentView.Pane
	if reselected || c.sentChanges != s.changes || began.After(c.statusDue) {
		p.status, c.statusDue = s.status(c, &p.view), began.Add(statusEvery)
	}
	c.sentView, c.sentVersion, c.sentChanges = view, s.version, s.changes
	c.full <- p

	// However large the world and however many browsers watch, pictures take a bounded share of the time.
	share := time.Duration(20)
	if s.director != nil {
		share = 4
	}
	s.shootFrom = began.Add(min(share*time.Since(began), 2*time.Second))
}

func (s *Stage) status(c *client, view *wire.View) *wire.Status {
	w := s.lead()
	status := &wire.Status{
		Show: s.serial, Title: s.show.Title, ReadOnly: c.readOnly, Camera: s.show.Camera, Actors: s.show.Panes[0].Lens.Actors,
		Paused: w.Paused(), Speed: wire.Number(w.TimeScale()), Time: wire.Number(w.Time()), Step: timeline(w).Step,
		Entities: w.Len(), Error: s.failure, Chart: s.chartOf(w.Clock()), Profile: s.profile.report(),
	}
	earliest, latest := s.history.span(w.Time())
	status.Earliest, status.Latest = wire.Number(earliest), wire.Number(latest)
	if pane, err := s.pane(view.Pane); err == nil && !view.Selected.IsZero() {
		status.Selected = inspect.Read(pane.Store, view.Selected.Entity)
	}
	if s.director != nil {
		status.Gallery = s.director.Describe()
	}
	return status
}

// chartOf returns a clock's chart, which is worked out again only when the clock changes.
func (s *Stage) chartOf(clock schedule.Clock) *wire.Chart {
	if !reflect.DeepEqual(clock, s.charted) { // a game's clock need not be comparable
		s.charted, s.chart = clock, wire.ChartOf(clock)
	}
	return s.chart
}
