"""A process that writes until it is stopped, and prints the ID of each write that returned.

python writer.py FOLDER USER COUNT [MOST_BYTES_IN_A_FILE]
"""

import sys

from guard import GuardError, Store


def main(folder, user, count, most_bytes=None):
    with Store(folder) as store:
        if most_bytes:
            import resource

            resource.setrlimit(resource.RLIMIT_FSIZE, (int(most_bytes), resource.RLIM_INFINITY))
        try:
            for number in range(int(count)):
                print(store.add(f"note {number} of {user}", user=user, as_is=True).id, flush=True)
        except GuardError as error:
            sys.exit(f"refused: {error}")


if __name__ == "__main__":
    main(*sys.argv[1:])
