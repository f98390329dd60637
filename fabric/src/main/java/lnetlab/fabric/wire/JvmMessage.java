package lnetlab.fabric.wire;

/** A message between JVMs. Each is a record, so that {@link RecordCodec} can carry it. */
public interface JvmMessage {}
