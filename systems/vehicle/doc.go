// Package vehicle drives bodies on cast wheels: springs and dampers, steering,
// drive, brakes, and tyres that grip by slip.
//
//   - Add it to a world: [System].
//   - Make one: a [Vehicle] beside a dynamic components.Body; [Car] is a ready one.
//   - Drive it: [Controls], written to the component or sent as an [Input].
//   - Read its wheels: [State]. Draw them: [WheelPose].
//   - Check it before spawning: [Vehicle.Validate].
//
// In a vehicle's own axes Y is up, −Z is forward and X is to the right.
package vehicle
