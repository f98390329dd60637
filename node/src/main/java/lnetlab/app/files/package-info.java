/**
 * Lustre's file I/O over LNet: clients that resend and fail over, and servers that move the bulk.
 * The stored objects are outside the node, which reaches them through facts and gets answers as
 * events. It builds on {@code app.workload} and {@code lnet}.
 */
@NullMarked
package lnetlab.app.files;

import org.jspecify.annotations.NullMarked;
