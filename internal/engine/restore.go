package engine

// Restored forgets what the engine knew of the state that has just been replaced.
// Every row has been stamped, so the next check, query and Sync look at all of them.
func (e *Engine) Restored() {
	e.overlay.clear()
	e.overlay.used = false
	e.audit.complaints = nil
}
