# CMakeLists.txt describes the build. This lets node-gyp start it.
{
  'targets': [
    {
      'target_name': 'syrinx',
      'type': 'none',
      'actions': [
        {
          'action_name': 'cmake',
          'inputs': ['CMakeLists.txt', '<!@(find native -type f)'],
          'outputs': ['<(PRODUCT_DIR)/syrinx.node'],
          'action': ['env', '-u', 'MAKEFLAGS', 'node', 'scripts/install.js', '--gyp'],
        },
      ],
    },
  ],
}
