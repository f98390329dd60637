package lnetlab.hash;

/** Something that can add its fields to a digest or a fingerprint. */
public interface Hashable {
  void hashInto(Hasher hasher);
}
