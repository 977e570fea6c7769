frontend.enableServerVersionCheck: [{ value: false }]
# At their default poll rates an activity takes 100 ms to start, and a timer a second to fire.
history.transferProcessorMaxPollRPS: [{ value: 1000 }]
history.timerProcessorMaxPollRPS: [{ value: 1000 }]
system.enableActivityEagerExecution: [{ value: true }]
