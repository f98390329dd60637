package lnetlab.rpc;

import lnetlab.app.workload.StreamPlan;
import lnetlab.core.address.OpId;
import lnetlab.kernel.Health;
import lnetlab.net.Body;

/** The threads that do file I/O straight from and to their own pages. */
public interface DirectIo {
  /** What is in the pages of one message. */
  interface Pages extends Body {
    /** Its share of a checksum. */
    long sum();

    /** Whether the NIC could not get at them, so that the message has no data. */
    boolean isRefused();
  }

  StreamPlan streamOf(int thread);

  /** What the client sees when it takes the checksum. */
  Pages peek(int thread, int part);

  Pages send(int thread, OpId op, int part);

  void receive(int thread, OpId op, int part, OpId owner);

  /** Whether the NIC has refused its pages, so that sending again cannot help. */
  boolean hasFailed(int thread);

  void finish(int thread, int status, Health health);
}
