// Package replicate sends the bodies of a bubble from a server to its clients, as
// small packets that may be lost, repeated or reordered. Transport is the game's.
//
// States are quantised relative to a path that every machine works out from the time. So the machines
// need not agree on a floating origin, and each may rebase as it likes.
//
//   - Agree on the path and the precision: [Format].
//   - Choose what is sent, and name it: [ID].
//   - On the server: [NewSender], [Sender.Packets].
//   - On a client: [NewReceiver], [Receiver.Receive].
//   - Draw the bodies: [Receiver.Bodies], [Receiver.Body]. Correct a world of your own: [Receiver.Apply].
package replicate
