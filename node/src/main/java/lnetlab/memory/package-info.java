/**
 * Host memory: frames, page tables, TLBs, the NIC's translations, and the threads that use them. It
 * builds on {@code app.workload}, and a node with no processes makes none of it.
 */
@NullMarked
package lnetlab.memory;

import org.jspecify.annotations.NullMarked;
