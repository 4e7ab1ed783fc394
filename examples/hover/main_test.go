package main

// The drone sags by its weight over the stiffness: 3 − 2 × 9.81 / 400.
func Example() {
	main()
	// Output: 2.951
}
