package main

// It falls 7.29 m in 3 s, to 4.86 m/s, and then slows at 1.62 m/s² over the other 6.71 m:
// to √(4.86² − 2 × 1.62 × 6.71) = 1.37 m/s, in 2.15 s.
func Example() {
	main()
	// Output:
	//  15 fps: down after 5.2 s at 1.4 m/s
	// 144 fps: down after 5.2 s at 1.4 m/s
}
