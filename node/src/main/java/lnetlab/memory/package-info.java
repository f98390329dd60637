/**
 * Host memory: frames, page tables, TLBs, registrations and their cache, the NIC, and the threads
 * that use them. It builds on {@code app}, and a node with no processes makes none of it.
 */
@NullMarked
package lnetlab.memory;

import org.jspecify.annotations.NullMarked;
