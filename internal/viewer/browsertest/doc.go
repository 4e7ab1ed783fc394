// Package browsertest drives the viewer's page in a real browser. It is a module of its own, so
// that no game depends on chromedp. Its tests are skipped unless a browser is named:
//
//	FULCRUM_BROWSER=chromium go test
package browsertest
