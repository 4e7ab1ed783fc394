package benchmarks

import (
	"context"
	"fmt"
	"io"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/fulcrum/fulcrum/internal/scenes"
	"github.com/fulcrum/fulcrum/world/viewer"
)

// BenchmarkViewer reports what a browser adds to the frame of 10,000 moving bodies. One operation is a frame
// of a watched world and of an unwatched twin. Frames come 60 times a second, as in a game: run flat
// out, most of them would fall between two pictures and the viewer would seem cheaper than it is.
func BenchmarkViewer(b *testing.B) {
	for _, name := range []string{"flight", "marbles", "swarm"} {
		for _, workers := range []int{1, 2} {
			b.Run(fmt.Sprintf("%s/workers=%d", name, workers), func(b *testing.B) { timeWatched(b, name, workers) })
		}
	}
}

func timeWatched(b *testing.B, name string, workers int) {
	const fps, warm = 60, 30
	scene, _ := scenes.Find(name)
	var twins [2]*scenes.Instance // unwatched, watched
	for i := range twins {
		var err error
		twins[i], err = scene.Build(scenes.Options{Count: 10_000, Workers: workers})
		require.NoError(b, err)
		defer twins[i].Close()
	}
	v := viewer.New(twins[1].World, viewer.Config{})
	defer v.Close()
	url, err := v.Listen("127.0.0.1:0")
	require.NoError(b, err)
	pictures := watch(b, url)

	ticker := time.NewTicker(time.Second / fps / 2)
	defer ticker.Stop()
	var spent [2]time.Duration
	frame := func() {
		for i, in := range twins {
			<-ticker.C
			began := time.Now()
			err := in.Step(1.0 / fps)
			spent[i] += time.Since(began)
			require.NoError(b, err)
		}
	}
	for range warm {
		frame()
	}
	spent = [2]time.Duration{}
	pictures.Store(0)
	for b.Loop() {
		frame()
	}
	b.ReportMetric(0, "ns/op") // mostly sleep
	b.ReportMetric(1e3*spent[0].Seconds()/float64(b.N), "ms/frame")
	b.ReportMetric(100*(float64(spent[1])/float64(spent[0])-1), "%added")
	b.ReportMetric(float64(pictures.Load())/b.Elapsed().Seconds(), "pictures/s")
}

// watch connects a browser that has the page's default layers and draws in no time, and counts its pictures.
func watch(b *testing.B, url string) *atomic.Int64 {
	ctx := context.Background()
	conn, _, err := websocket.Dial(ctx, url+"ws", nil)
	require.NoError(b, err)
	b.Cleanup(func() { _ = conn.CloseNow() })
	conn.SetReadLimit(-1)
	const view = `{"op":"view","view":{"show":1,"distance":50,"layers":{"springs":true,"joints":true,"trails":true}}}`
	require.NoError(b, conn.Write(ctx, websocket.MessageText, []byte(view)))
	pictures := new(atomic.Int64)
	go func() {
		for {
			kind, message, err := conn.Reader(ctx)
			if err != nil {
				return
			}
			if _, err := io.Copy(io.Discard, message); err == nil && kind == websocket.MessageBinary {
				pictures.Add(1)
				_ = conn.Write(ctx, websocket.MessageText, []byte(`{"op":"ack"}`))
			}
		}
	}()
	return pictures
}
