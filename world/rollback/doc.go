// Package rollback lets peers play one world without waiting for each other. Each
// guesses the inputs that are late, and when one turns out otherwise it restores a
// snapshot and simulates the frames since again. Transport is the game's.
//
// Hooks see that in schedule.Tick.Resimulating. Readers made by ecs.Watch hear what the
// corrected frames add, and nothing twice.
//
//   - Begin, on worlds that are set up alike: [New], [Config].
//   - Run a frame: [Session.Advance]. Only correct the past: [Session.Reconcile].
//   - Exchange inputs over a lossy link: [Session.AppendPacket], [Session.Receive]. Over your own protocol: [Session.Add].
//   - Keep in step: [Session.Lead]. Find a divergence: [DesyncError].
//   - See how it goes: [Session.Frame], [Session.Confirmed], [Session.Stats].
package rollback
