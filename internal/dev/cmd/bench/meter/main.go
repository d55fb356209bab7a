// Meter stands in a provider's place. It runs the binary that METER_PROVIDER
// names, and appends that process's peak memory and CPU time to METER_LOG.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
)

func main() {
	provider := exec.CommandContext(context.Background(), os.Getenv("METER_PROVIDER"))
	provider.Stdin, provider.Stdout, provider.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := provider.Run(); err != nil {
		log.Fatal(err)
	}
	file, err := os.OpenFile(os.Getenv("METER_LOG"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		log.Fatal(err)
	}
	ended := provider.ProcessState
	if _, err := fmt.Fprintln(file, peakBytes(ended), int64(ended.UserTime()+ended.SystemTime())); err != nil {
		log.Fatal(err)
	}
}
