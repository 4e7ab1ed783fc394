package browsertest

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// patience is long, since the picture is drawn in software on whatever share of a core there is.
const patience = time.Minute

// page is a browser with one tab. Its test fails if the console shows an error.
type page struct {
	t   *testing.T
	ctx context.Context
}

func open(t *testing.T, url string) page {
	browser := os.Getenv("FULCRUM_BROWSER")
	if browser == "" {
		t.Skip("set FULCRUM_BROWSER to the name or path of a Chromium")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(browser), chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("enable-unsafe-swiftshader", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // it will not start as root otherwise
	}
	allocator, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	messages := chromedp.Console(ctx)
	var reading sync.WaitGroup
	reading.Go(func() {
		for m, err := range messages {
			if err != nil {
				return
			}
			// A bad call of WebGL is only a warning.
			bad := m.Type == chromedp.ConsoleError || m.IsException() || strings.Contains(m.Text, "INVALID_")
			assert.False(t, bad, "the console says: %v", m)
		}
	})
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		reading.Wait()
	})
	p := page{t, ctx}
	p.do(chromedp.EmulateViewport(1060, 560), chromedp.Navigate(url))
	p.until(`$("#picture").dataset.showing`)
	return p
}

func (p page) in(t *testing.T) page { return page{t, p.ctx} }

func (p page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	require.NoError(p.t, chromedp.Do(p.ctx, steps...))
}

// prelude is in scope for every expression.
const prelude = `
const $ = (selector) => document.querySelector(selector);
const step = () => Number($("#time").dataset.step);
const field = (name) => $('#components input[aria-label="' + name + '"]');
// The pixels of the picture that have a strong colour, which only bodies do: how many, their middle, and a checksum.
const bodies = () => {
  const { width, height } = $("#picture"), pen = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  pen.drawImage($("#picture"), 0, 0);
  const { data } = pen.getImageData(0, 0, width, height), box = $("#picture").getBoundingClientRect();
  let count = 0, x = 0, y = 0, sum = 0;
  for (let i = 0; i < width * height; i++) {
    const r = data[4 * i], g = data[4 * i + 1], b = data[4 * i + 2];
    sum = (Math.imul(sum, 31) + r + g + b) | 0;
    if (Math.max(r, g, b) - Math.min(r, g, b) > 60) { count++; x += i % width; y += Math.floor(i / width); }
  }
  return { count, sum, x: box.x + x / count, y: box.y + y / count };
};`

func evaluate[T any](p page, format string, args ...any) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T]("(() => {"+prelude+"return "+fmt.Sprintf(format, args...)+"})()"))
	require.NoError(p.t, err)
	return value
}

// until waits for an expression to be true.
func (p page) until(format string, args ...any) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); !evaluate[bool](p, "Boolean("+format+")", args...); time.Sleep(50 * time.Millisecond) {
		require.Truef(p.t, time.Now().Before(deadline), "never true: "+format, args...)
	}
}

// click clicks with the mouse, at a share of an element's width.
func (p page) click(selector string, across float64) {
	p.t.Helper()
	at := evaluate[[2]float64](p, `((e) => { e.scrollIntoView({block: "nearest"}); const b = e.getBoundingClientRect();
		return [b.x + %v * b.width, b.y + b.height / 2]; })($(%q))`, across, selector)
	p.do(chromedp.MouseClickXY(at[0], at[1]))
}

func (p page) press(selector string) {
	p.t.Helper()
	p.click(selector, 0.5)
}

func (p page) key(kind input.DispatchKeyEventType, code, key string) {
	p.t.Helper()
	_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Code: code, Key: key})
	require.NoError(p.t, err)
}

// edit types over a field of the inspector.
func (p page) edit(name, text string) {
	p.t.Helper()
	p.until(`field(%q)`, name)
	p.press(fmt.Sprintf(`#components input[aria-label=%q]`, name))
	evaluate[bool](p, `!field(%q).select()`, name)
	p.do(chromedp.KeyEvent(text + "\r"))
}

func (p page) scene(name string) {
	p.t.Helper()
	p.press(fmt.Sprintf("[data-scene=%s]", name))
	p.until(`$("#picture").dataset.showing === %q`, name)
}

func (p page) pause() {
	p.t.Helper()
	p.press("#pause")
	p.until(`$("#pause").textContent === "Play"`)
}
