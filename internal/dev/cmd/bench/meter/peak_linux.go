package main

import (
	"os"
	"syscall"
)

func peakBytes(ended *os.ProcessState) int64 {
	usage, _ := ended.SysUsage().(*syscall.Rusage)
	return usage.Maxrss * 1024
}
