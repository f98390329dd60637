package lnetlab.lnd;

import lnetlab.core.history.Detail;
import lnetlab.core.history.Fact;
import lnetlab.core.state.ByClass;
import lnetlab.core.state.ClassHash;
import org.jspecify.annotations.Nullable;

/**
 * Which of a driver's interfaces a class of fact has. Every fact is asked several times, and on
 * Java 17 a test for an interface that fails costs several times as much as this one lookup.
 *
 * @param hash how the digest takes it
 * @param mayCount whether it is {@link DriverFact.Countable}
 */
public record FactClass(
    ClassHash hash,
    boolean detail,
    boolean ofDriver,
    boolean transition,
    boolean broken,
    boolean mayCount) {
  private static final ByClass<FactClass> ALL =
      new ByClass<>(
          type ->
              new FactClass(
                  ClassHash.of(type),
                  Detail.class.isAssignableFrom(type),
                  DriverFact.class.isAssignableFrom(type),
                  DriverFact.Transition.class.isAssignableFrom(type),
                  DriverFact.Broken.class.isAssignableFrom(type),
                  DriverFact.Countable.class.isAssignableFrom(type)));

  public static FactClass of(Fact fact) {
    return ALL.get(fact.getClass());
  }

  /** What a fact of this class adds one to, if anything. */
  public DriverFact.@Nullable Counted counted(Fact fact) {
    return mayCount ? ((DriverFact.Countable) fact).counted() : null;
  }
}
