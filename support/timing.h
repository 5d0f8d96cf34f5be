// The time report.
#ifndef SUPPORT_TIMING_H
#define SUPPORT_TIMING_H

// Until this is called, the others do nothing. Processes forked after it add to the same report.
void start_timing(void);

// Gives the time since this process's last call to a pass of a stage. With a null pass it is the
// stage's own, and with a null stage it is dropped.
void charge_time(const char *stage, const char *pass);

// On standard error.
void print_time_report(void);

#endif
