//go:build !race

package ecs

const raceDetector = false
