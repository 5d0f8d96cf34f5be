// The table that GPUCC_PROFILE asks for.
#ifndef RUNTIME_PROFILE_TABLE_H
#define RUNTIME_PROFILE_TABLE_H

// Prints it to standard error, unless it is empty. The caller holds results_lock.
void table_print(void);

#endif
