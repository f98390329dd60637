package lnetlab.app.lnetctl;

/** The C library's words for the errors that a command can meet. */
final class Errors {
  private Errors() {}

  static String textOf(int status) {
    return switch (-status) {
      case 1 -> "Operation not permitted";
      case 2 -> "No such file or directory";
      case 4 -> "Interrupted system call";
      case 5 -> "Input/output error";
      case 11 -> "Resource temporarily unavailable";
      case 12 -> "Cannot allocate memory";
      case 16 -> "Device or resource busy";
      case 17 -> "File exists";
      case 19 -> "No such device";
      case 22 -> "Invalid argument";
      case 32 -> "Broken pipe";
      case 61 -> "No data available";
      case 70 -> "Communication error on send";
      case 71 -> "Protocol error";
      case 100 -> "Network is down";
      case 101 -> "Network is unreachable";
      case 103 -> "Software caused connection abort";
      case 104 -> "Connection reset by peer";
      case 107 -> "Transport endpoint is not connected";
      case 108 -> "Cannot send after transport endpoint shutdown";
      case 110 -> "Connection timed out";
      case 111 -> "Connection refused";
      case 112 -> "Host is down";
      case 113 -> "No route to host";
      case 116 -> "Stale file handle";
      case 121 -> "Remote I/O error";
      case 125 -> "Operation canceled";
      default -> "Unknown error " + -status;
    };
  }
}
