package lnetlab.release;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One row in the table of what differs between releases. A release is the set of rows that it has.
 * The rows that a scenario can switch are {@link Fix}es, and the others are {@link Change}s.
 */
public interface Behaviour {
  /**
   * Where a row comes from.
   *
   * @param id its name, which never changes
   * @param firstTag the first tag in Lustre's repository that has it
   * @param backport the first maintenance release that has it, if it was backported
   * @param brokenIn the tag that brought the bug in, if older ones behave as if they had the fix
   * @param goneIn the tag that took it out again
   * @param flawed whether it is known to be wrong, and so is never offered as a remedy
   */
  record Origin(
      String id,
      @Nullable String ticket,
      @Nullable Release firstTag,
      @Nullable Release backport,
      @Nullable Release brokenIn,
      @Nullable Release goneIn,
      String summary,
      boolean flawed) {
    public static Origin landed(String id, String ticket, String firstTag, String summary) {
      return new Origin(id, ticket, Release.of(firstTag), null, null, null, summary, false);
    }

    public static Origin candidate(String id, String summary) {
      return new Origin(id, null, null, null, null, null, summary, false);
    }

    public static Origin flawed(String id, String summary) {
      return new Origin(id, null, null, null, null, null, summary, true);
    }

    public Origin backportedTo(String release) {
      return new Origin(
          id, ticket, firstTag, Release.of(release), brokenIn, goneIn, summary, flawed);
    }

    public Origin mendingRegressionOf(String tag) {
      return new Origin(id, ticket, firstTag, backport, Release.of(tag), goneIn, summary, flawed);
    }

    public Origin revertedIn(String tag) {
      return new Origin(id, ticket, firstTag, backport, brokenIn, Release.of(tag), summary, flawed);
    }
  }

  Origin origin();

  default Optional<String> ticket() {
    return Optional.ofNullable(origin().ticket());
  }

  default Optional<String> firstTag() {
    return Optional.ofNullable(origin().firstTag()).map(Release::toString);
  }

  default String summary() {
    return origin().summary();
  }

  default boolean isIn(Release release) {
    Release first = origin().firstTag();
    Release backport = origin().backport();
    Release broken = origin().brokenIn();
    Release gone = origin().goneIn();
    return (first != null && release.isAtLeast(first) && (gone == null || !release.isAtLeast(gone)))
        || (broken != null && !release.isAtLeast(broken))
        || (backport != null && release.sharesBranchWith(backport) && release.isAtLeast(backport));
  }
}
